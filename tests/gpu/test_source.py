import pytest

from tussock.gpu.source import load_source


@pytest.fixture
def source(tmp_path):
    (tmp_path / "a.glsl").write_text("float a;\nfloat b;")
    lines = [
        "// heading",
        "#version 410 core",
        '#include "a.glsl"',
        '/*\n#include "no" */',
        '#include "a.glsl"',
        "end",
    ]
    (tmp_path / "main.frag").write_text("\n".join(lines))
    return load_source("main.frag", [tmp_path], {"COUNT": 3})


def test_version_leads_and_each_include_is_taken_once(source):
    assert source.lines[:2] == ["#version 410 core", "#define COUNT 3"]
    assert source.text.count("float a;") == 1


@pytest.mark.parametrize(
    "log",
    [
        "0:5(18): error: trouble",
        "0(5) : error C1008: trouble",
        "ERROR: 0:5: error(#143) trouble",
        "ERROR: 0:5: trouble",
    ],
)
def test_each_drivers_log_is_traced_into_the_include(source, log):
    heading = "GLSL Compiler failed\n\nfragment_shader\n===============\n0:7(1): warning: unused\n"
    (error,) = source.trace(heading + log)
    assert (error.file.name, error.line) == ("a.glsl", 2)
    assert error.cause.endswith("trouble")


def test_a_line_in_no_known_form_is_shown_as_it_is(source):
    assert [error.cause for error in source.trace("out of registers")] == ["out of registers"]


def test_a_comment_that_opens_after_an_include_stays_a_comment(tmp_path):
    (tmp_path / "a.glsl").write_text("float a;")
    (tmp_path / "main.frag").write_text('#include "a.glsl" /* one\ntwo */\n#include "a.glsl" /* shut */')
    assert load_source("main.frag", [tmp_path], {}).lines[1:] == ["float a;", "/*", "two */"]
