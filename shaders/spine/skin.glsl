// Linear blend skinning in two dimensions, with any number of bones to a vertex.

#include "spine/table.glsl"

uniform sampler2D u_influences;  // a point in a bone (xy), its weight (z) and that bone (w)
uniform sampler2D u_bones;       // for each member and bone: its matrix (a, b, c, d), then its origin (xy)
uniform sampler2D u_deforms;     // keyed offsets to those points, for the attachments that have some now
uniform int u_bone_count;

const float RIGID = -1e9;  // the `deform_shift` of an attachment that is not deformed

// A vertex in skeleton units. `deform_shift` leads from the number of an influence to that of its offset.
vec2 skin(int member, int first_influence, int influences, float deform_shift) {
    vec2 position = vec2(0.0);
    for (int index = first_influence; index < first_influence + influences; index++) {
        vec4 influence = fetch(u_influences, index);
        vec2 point = influence.xy;
#ifdef DEFORMS
        if (deform_shift > RIGID) point += fetch(u_deforms, index + int(deform_shift)).xy;
#endif
        int bone = 2 * (member * u_bone_count + int(influence.w));
        vec4 matrix = fetch(u_bones, bone);
        position += influence.z * (matrix.xz * point.x + matrix.yw * point.y + fetch(u_bones, bone + 1).xy);
    }
    return position;
}
