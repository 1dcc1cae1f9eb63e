"""Python's three views, against edges written out. An end is `text@line`."""

import pytest

from tests.support import view_edges


@pytest.fixture
def edges(tmp_path):
    return lambda view, *lines: view_edges(tmp_path / "a.py", "\n".join(lines) + "\n", view)


def test_syntax_joins_each_node_to_its_parent(edges):
    assert edges("syntax", "def f(a):", "    return a + 1") == {
        ("def@1", "f@1"),
        ("def@1", "(@1"),
        ("def@1", ":@1"),
        ("def@1", "return@2"),
        ("(@1", "a@1"),
        ("(@1", ")@1"),
        ("return@2", "+@2"),
        ("+@2", "a@2"),
        ("+@2", "1@2"),
    }


def test_flow_follows_branches_and_early_exits(edges):
    code = ["def f(a):", " if a:", "  return 1", " elif b:", "  x()", " else:", "  y()", " z()"]
    assert edges("flow", *code) == {
        ("def f(a):@1", "if a:@2"),
        ("if a:@2", "return 1@3"),
        ("if a:@2", "elif b:@4"),
        ("elif b:@4", "x()@5"),
        ("elif b:@4", "y()@7"),
        ("x()@5", "z()@8"),
        ("y()@7", "z()@8"),
    }


def test_flow_follows_loops(edges):
    code = ["def f():", " for i in s:", "  if i:", "   continue", "  if j:", "   break", "  x()"]
    assert edges("flow", *code, " else:", "  y()", " z()") == {
        ("def f():@1", "for i in s:@2"),
        ("for i in s:@2", "if i:@3"),
        ("if i:@3", "continue@4"),
        ("continue@4", "for i in s:@2"),
        ("if i:@3", "if j:@5"),
        ("if j:@5", "break@6"),
        ("break@6", "z()@10"),
        ("if j:@5", "x()@7"),
        ("x()@7", "for i in s:@2"),
        ("for i in s:@2", "y()@9"),
        ("y()@9", "z()@10"),
    }


def test_flow_follows_try(edges):
    code = ["def f():", " try:", "  a()", "  b()", " except E:", "  return", " else:", "  c()"]
    assert edges("flow", *code, " finally:", "  d()", " e()") == {
        ("def f():@1", "try:@2"),
        ("try:@2", "a()@3"),
        ("a()@3", "b()@4"),
        ("a()@3", "except E:@5"),
        ("b()@4", "except E:@5"),
        ("except E:@5", "return@6"),
        ("b()@4", "c()@8"),
        ("c()@8", "d()@10"),
        ("return@6", "d()@10"),
        ("d()@10", "e()@11"),
    }


def test_flow_tries_each_case_in_turn(edges):
    code = ["def f():", " match a:", "  case 1:", "   b()", "  case 2:", "   raise E", " c()"]
    assert edges("flow", *code) == {
        ("def f():@1", "match a:@2"),
        ("match a:@2", "case 1:@3"),
        ("case 1:@3", "b()@4"),
        ("case 1:@3", "case 2:@5"),
        ("case 2:@5", "raise E@6"),
        ("b()@4", "c()@7"),
        ("case 2:@5", "c()@7"),
    }


def test_an_inner_return_does_not_end_the_outer_function(edges):
    assert edges("flow", "def f():", " def g():", "  return 1", " x()") == {
        ("def f():@1", "def g():@2"),
        ("def g():@2", "return 1@3"),
        ("def g():@2", "x()@4"),
    }


def test_data_joins_definitions_to_uses_but_not_to_attributes_or_keywords(edges):
    assert edges("data", "def f(a):", " b = a", " b += c.a", " g(a=1)", " return b") == {
        ("a@1", "a@2"),
        ("b@2", "b@3"),
        ("b@2", "b@5"),
        ("b@3", "b@5"),
    }


def test_data_respects_shadowing(edges):
    code = ["def f(x):", " def g(x):", "  return x", " [x", "  for x", "  in x]", " return x"]
    assert edges("data", *code) == {
        ("x@2", "x@3"),
        ("x@5", "x@4"),
        ("x@1", "x@6"),
        ("x@1", "x@7"),
    }


def test_data_follows_closures_and_nonlocal(edges):
    code = ["def f():", " n = 0", " def g():", "  nonlocal n", "  n = m", " m = 1"]
    assert edges("data", *code) == {
        ("n@2", "n@4"),
        ("n@2", "n@5"),
        ("n@5", "n@4"),
        ("m@6", "m@5"),
    }


def test_a_method_does_not_see_its_class_variables(edges):
    code = ["def f(x):", " class C:", "  x = 1", "  def m(self):", "   return x"]
    assert edges("data", *code) == {("x@1", "x@5")}


def test_writing_an_item_defines_neither_its_container_nor_its_key(edges):
    assert edges("data", "def f(d, k):", " d[k] = 1", " return k") == {
        ("d@1", "d@2"),
        ("k@1", "k@2"),
        ("k@1", "k@3"),
    }
