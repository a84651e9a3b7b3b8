from pytest_jitterbit.script import compile_script
from pytest_jitterbit.script.syntax import nodes
from pytest_jitterbit.script.watch import Watch


def watched(host, source):
    program, watch = compile_script(source, "test", traced=True, watched=True), Watch()
    result = program.run(host, hits=watch)
    return result, {node: watch.values.get(node) for node in nodes.walk(program.tree)}


def test_a_watched_script_gives_the_values_of_its_expressions(host):
    result, values = watched(host, "i = 0; While(i < 2, i++); i * 10")

    assert result == 20
    [test] = [each for node, each in values.items() if isinstance(node, nodes.Binary) and node.column < 20]
    assert test == [True, True, False]


def test_a_dictionary_is_kept_as_it_was(host):
    _, values = watched(host, "$d = Dict(); $d['a'] = 1; HasKey($d, 'b'); $d['b'] = 2")

    [call] = [node for node in values if isinstance(node, nodes.Call) and node.name == "HasKey"]
    assert [list(each) for each in values[call.arguments[0]]] == [["a"]]
