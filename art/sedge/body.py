"""Sedge from the neck down, in the setup pose: facing right, with its soles at y = -14."""

import numpy as np
from art.sedge.brush import Painting, Sheet, cover, ramp
from art.sedge.coats import Coat


def torso(coat: Coat) -> Painting:
    sheet = Sheet(-56, 50, 60, 200)
    outline = sheet.shape("-26,190! -35,152 -46,114 -46,84 -28,64 4,58 34,65 51,88 50,122 41,156 34,190!")
    art = Painting(sheet)
    art.fill(cover(outline), coat.fur)
    art.dye(sheet.along((-5, 110), (-50, 120)) * 0.8, coat.deep)
    bib = sheet.shape("2,190! -4,150 -8,132! -1,135! -6,120 -6,108! -1,111! 0,88 10,68 24,54! 70,54! 70,190!")
    art.dye(cover(bib), coat.cream)
    art.model(outline, 15, coat.shadow)
    art.darken(sheet.along((8, 132), (6, 152)) * 0.85, coat.shadow)
    ruff = sheet.shape("0,160! 4,138 12,126! 15,133! 19,124 26,118! 28,125 30,131! 38,125! 44,140 44,160!")
    art.darken(cover(ruff) * 0.45, coat.shadow)
    art.ink(outline, coat.ink, 2.7)
    return art


def leg(coat: Coat) -> Painting:
    """The near leg; the far one is the same picture, moved and dimmed."""
    sheet = Sheet(-48, -20, 28, 116)
    outline = sheet.shape(
        "-18,110 -36,100 -40,78 -30,52 -24,30 -27,6 -28,-7 -21,-12.5 -4,-12.5 13,-12.5 21,-7 19,3 8,8"
        " -3,13 0,32 7,53 9,80 2,101"
    )
    art = Painting(sheet)
    art.fill(cover(outline), coat.fur)
    art.dye(sheet.along((0, 80), (-44, 86)) * 0.6, coat.deep)
    sock = sheet.shape("-50,30! -25,40! -20,30! -14,41! -9,30! -3,39! 2,30! 40,34! 40,-30! -50,-30!")
    art.dye(cover(sock), coat.sock)
    art.model(outline, 7, coat.shadow)
    for toe in ("3,-13 5,-7 3,-2", "12,-13 14,-7 12,-2"):
        art.dye(cover(sheet.stroke(toe, 2.2, 1.8, 0.3)), coat.ink)
    art.ink(outline, coat.ink, 2.6, sheet.along((-14, 92), (-14, 72)))
    art.fade(sheet.along((-14, 78), (-14, 104)))
    return art


def arm(coat: Coat) -> Painting:
    """The near arm; the far one is the same picture, moved and dimmed."""
    sheet = Sheet(-42, 72, 6, 168)
    outline = sheet.shape(
        "-20,162 -32,154 -35,134 -34,112 -33,95 -28,82 -17,78 -7,83 -4,92! 0,98 -2,104 -9,105! -9,120"
        " -7,140 -9,156"
    )
    art = Painting(sheet)
    art.fill(cover(outline), coat.fur)
    art.dye(sheet.along((-14, 130), (-40, 134)) * 0.5, coat.deep)
    sock = sheet.shape("-44,112! -31,121! -26,112! -20,121! -15,112! -8,120! 10,112! 10,60! -44,60!")
    art.dye(cover(sock), coat.sock)
    art.model(outline, 6, coat.shadow)
    art.darken(sheet.along((-20, 134), (-20, 152)) * 0.7, coat.shadow)
    for finger in ("-22,78 -23,83 -23,88", "-14,78 -14,83 -15,88"):
        art.dye(cover(sheet.stroke(finger, 2, 1.7, 0.3)), coat.ink)
    art.ink(outline, coat.ink, 2.4, sheet.along((-20, 160), (-20, 144)))
    return art


def tail(coat: Coat) -> Painting:
    sheet = Sheet(-232, 46, -14, 250)
    outline = sheet.shape(
        "-22,98! -48,102 -70,114 -85,138 -91,162! -101,153! -107,176 -121,198! -130,191! -148,212 -176,228"
        " -214,240! -206,222 -204,206! -219,208! -212,186 -211,166! -222,164! -210,138 -200,116! -211,112!"
        " -190,90 -164,73! -173,66! -140,56 -100,55 -60,63 -22,76!"
    )
    art = Painting(sheet)
    art.fill(cover(outline), coat.fur)
    art.dye(sheet.along((-150, 140), (-40, 70)) * 0.9, coat.deep)
    tip = sheet.shape(
        "-240,130! -206,138 -186,128! -188,142 -185,152! -170,144 -154,142! -160,154 -161,168!"
        " -146,163 -130,166! -138,176 -139,186! -122,186! -90,230! -200,280! -260,250!"
    )
    art.lighten(cover(tip - 10, 18) * 0.35, "#ffd070")
    art.dye(cover(tip), coat.cream)
    for lock, width in (
        ("-84,76 -118,78 -150,92", 5), ("-112,96 -144,104 -168,120", 4.5), ("-76,96 -98,108 -112,128", 4),
        ("-120,122 -130,132 -136,146", 3.4),
        ("-176,176 -186,190 -191,206", 3), ("-158,186 -166,198 -178,210", 2.6),
    ):  # fmt: skip
        art.darken(cover(sheet.stroke(lock, width)) * 0.5, coat.shadow)
    art.model(outline, 21, coat.shadow)
    for tuft in (
        "-204,206 -199,202 -195,195", "-211,166 -206,164 -201,158", "-200,116 -194,115 -187,110",
        "-164,73 -157,74 -149,72",
    ):  # fmt: skip
        art.dye(cover(sheet.stroke(tuft, 2.8, 1.7, 0.1)), coat.ink)
    art.ink(outline, coat.ink, 2.8)
    return art


def collar(coat: Coat) -> Painting:
    sheet = Sheet(-68, 130, 66, 198)
    art = Painting(sheet)
    wrap = sheet.shape("-42,186 -51,170 -44,153 -18,142 16,138 44,146 58,162 55,182 10,192")
    art.fill(cover(wrap), coat.scarf)
    art.dye(cover(sheet.stroke("-54,166 -22,150 16,146 44,153 62,170", 4, 4)), coat.stripe)
    art.model(wrap, 7, "#90a0c8")
    for fold in ("-44,171 -22,160 8,156", "4,160 30,158 52,168"):
        art.darken(cover(sheet.stroke(fold, 3.2)) * 0.7, "#8090b8")
    art.darken(cover(sheet.oval((24, 196), (78, 36)), 2) * 0.75, "#8090b8")
    art.ink(wrap, coat.ink, 2.5)
    knot = sheet.shape("-60,168 -54,179 -42,179 -35,168 -38,155 -49,151 -58,157")
    art.darken(cover(knot - 3, 3) * 0.6, "#8090b8")
    art.fill(cover(knot), coat.scarf)
    art.model(knot, 5, "#90a0c8")
    art.darken(cover(sheet.stroke("-52,175 -46,167 -47,157", 2.2)), "#8090b8")
    art.ink(knot, coat.ink, 2.3)
    return art


def scarf_end(coat: Coat) -> Painting:
    """A loose end, laid out straight; physics drapes it."""
    sheet = Sheet(-206, 140, -40, 192)
    outline = sheet.shape(
        "-46,173! -76,177 -120,182 -160,184 -182,184! -199,183! -186,177! -200,172! -186,167! -199,160!"
        " -185,157! -196,149! -180,148! -156,149 -120,151 -76,155 -46,159!"
    )
    art = Painting(sheet)
    art.fill(cover(outline), coat.scarf)
    bowed = sheet.x + (sheet.y - 166) ** 2 * -0.008
    for middle, half in ((-170, 4.5), (-156, 2), (-146, 1.2)):
        art.dye(cover(np.abs(bowed - middle) - half), coat.stripe)
    art.model(outline, 6, "#90a0c8")
    for fold in ("-50,167 -80,168 -124,173", "-50,163 -76,161 -104,160"):
        art.darken(cover(sheet.stroke(fold, 2.8, 2.6, 0.2)) * 0.6, "#8090b8")
    art.darken(sheet.along((-84, 166), (-52, 166)) * 0.6, "#8090b8")
    art.ink(outline, coat.ink, 2.3)
    return art


def ground_shadow() -> Painting:
    sheet = Sheet(-84, -16, 84, 16)
    art = Painting(sheet)
    art.fill(ramp(np.hypot(sheet.x / 82, sheet.y / 14.5), 1, 0.45) * 0.5, "#2c1c38")
    return art
