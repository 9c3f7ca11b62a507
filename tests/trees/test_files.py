"""Files as people save them, includes, and files that are past the limits."""

import pytest

from pegwright.trees import Status, load

XML = """<?xml version="1.0" encoding="{encoding}"?>
<root BTCPP_format="4">
  <BehaviorTree ID="Arbre">
    <Move name="pièce" label="déjà" distance="5 mm" turn="" _skipIf=""/>
  </BehaviorTree>
</root>
"""
YAML = "trees:\n  Arbre:\n    Move: {name: pièce, label: déjà, distance: 5 mm, turn: }\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.xml", XML.format(encoding="UTF-8").encode("utf-8-sig")),
        ("t.XML", XML.format(encoding="UTF-8").replace("\n", "\r\n").encode()),
        ("t.xml", XML.format(encoding="UTF-16").encode("utf-16")),
        ("t.xml", XML.format(encoding="UTF-16").encode()),
        ("t.xml", XML.format(encoding="windows-1252").encode("cp1252")),
        ("t.xml", ("\n  " + XML.format(encoding="ISO-8859-1")).encode("latin-1")),
        ("t.Yml", YAML.encode("utf-8-sig")),
        ("t.yaml", YAML.replace("\n", "\r\n").encode("utf-16")),
        ("t.yaml", f"---\n{YAML}---\n".encode()),
    ],
    ids=range(9),
)
def test_however_a_file_is_saved_it_means_the_same(write, toys, log, name, content):
    tree = load(write(name, content), toys, context=log)
    tree.tick()
    assert (tree.root.name, log) == ("pièce", [(0.005, 0.0, None, "déjà")])


def test_bare_operators_in_xml_scripts_keep_their_meaning(tree_of):
    body = """<!-- a -- b & c="<" --><Sequence><Script code="a := 1 < 2 && 3 &lt; 2; b := 6 & 3"/>
        <Script code='s := "<&>"'/></Sequence>"""
    tree = tree_of(body)
    tree.tick()
    assert dict(tree.blackboard) == {"a": 0, "b": 2, "s": "<&>"}


def test_mending_xml_keeps_line_numbers(xml, errors):
    (error,) = errors(xml('<Sequence _while="1 <\n2 && 3">\n<Nope/></Sequence>'))
    assert error.startswith("t.xml:3: unknown node")


def test_yaml_scalars_stay_text_until_a_port_reads_them(write, toys, log):
    content = """
        trees:
          no:
            Sequence:
              - Find:
                  height: {h}
              - Move: &slow {name: no, label: 010, distance: 1e-4}
              - Move: {<<: *slow, label: off, distance: {h}, to: [1 mm, 2]}
        """
    tree = load(write("t.yaml", content), toys, context=log)
    tree.tick()
    assert tree.root.children[1].name == "no"
    assert [(distance, label) for distance, _, _, label in log] == [(1e-4, "010"), (0.25, "off")]
    assert (log[1][2].x, log[1][2].y) == (0.001, 2)


def test_includes_mix_formats_and_start_from_their_own_folder(write):
    tree = '<BehaviorTree ID="Inner"><SubTree ID="Leaf"/></BehaviorTree>'
    write("parts/inner.xml", f'<root BTCPP_format="4"><include path="leaf.yaml"/>{tree}</root>')
    write("parts/leaf.yaml", "trees: {Leaf: AlwaysFailure}")
    content = r"""
        main: Main
        include: [parts\inner.xml, parts/leaf.yaml]
        trees: {Main: {SubTree: {ID: Inner}}}
        """
    assert load(write("t.yaml", content)).tick_until_quiet() is Status.FAILURE


def test_a_mistake_in_an_included_file_names_that_file(write, errors):
    write("other.yaml", "include: [t.yaml]\ntrees:\n  Other: Nope")
    path = write("t.yaml", "main: Main\ninclude: [other.yaml, othr.yaml]\ntrees: {Main: Work}")
    loop, unknown, missing = errors(path)
    assert loop.startswith("other.yaml:1: t.yaml ends up including itself")
    assert unknown.startswith("other.yaml:3: unknown node 'Nope'")
    assert missing.endswith("'othr.yaml' does not exist. Did you mean 'other.yaml'?")


def doubling_aliases():
    levels = [f"  T{n}: &t{n} {{Sequence: [*t{n - 1}, *t{n - 1}]}}" for n in range(1, 40)]
    return "\n".join(["trees:", "  T0: &t0 Work", *levels])


def subtree_chain(levels, calls):
    trees = [
        f"  T{n}: {{Sequence: [{f'SubTree: {{ID: T{n + 1}}}, ' * calls}]}}" for n in range(levels)
    ]
    return "\n".join(["main: T0", "trees:", *trees, f"  T{levels}: Work"])


def model_with_ports(count):
    ports = ", ".join(f"input_port: {{name: p{n}}}" for n in range(count))
    return f"trees: {{A: Work}}\nmodels: [SubTree: {{ID: A, children: [{ports}]}}]"


BAD_FILES = [
    ("t.xml", "", "t.xml:1: the file is empty"),
    ("t.yaml", "main:\u00a0A\ntrees: {A: Work}", "no-break space"),
    ("t.xml", "<root>\n<BehaviorTree>\n</root>", "t.xml:3: not valid XML: mismatched tag"),
    ("t.xml", "<html/>", "starts with <html>"),
    ("t.xml", "<root/>", "defines no tree"),
    ("t.xml", '<!DOCTYPE r [<!ENTITY a "b">]><root>&a;</root>', "cannot have a DOCTYPE"),
    ("t.xml", "<a>" * 100_000, "deeper than 100"),
    ("t.xml", b"\n<root name='\xe9'/>", "t.xml:2: cannot be read as utf-8"),
    ("t.xml", '<?xml version="1.0" encoding="klingon"?><root/>', "cannot be read as klingon"),
    ("t.xml", r'<?xml encoding="unicode_escape"?>\ud800', "cannot be read as unicode_escape"),
    ("t.xml", b" " * 16_000_001, "larger than the limit of 16 MB"),
    ("t.json", "{}", "ends in .xml, .yaml or .yml"),
    ("t.yaml", "", "no trees here"),
    ("t.yaml", "Sequence: [Work]", "A tree goes under 'trees'"),
    ("t.yaml", "trees: [Work]", "needs a name for each tree"),
    ("t.yaml", "trees:\n\tMain: Work", "t.yaml:2: not valid YAML"),
    ("t.yaml", "trees:\n  Main: \x07", "t.yaml:2: not valid YAML"),
    ("t.yaml", "trees: {Main: {Above: {value: {@x}}}}", "Put quotes round"),
    ("t.yaml", "trees:\n Main:\n  Work:\n   _skipIf: ! done", "t.yaml:4: YAML takes a value"),
    ("t.yaml", "trees: !!python/object/apply:os.getcwd []", "for a tag"),
    ("t.yaml", "trees: &a {Main: *a}", "no anchor &a ends before"),
    ("t.yaml", "trees: {Main: {Inverter: Work}}", "'Inverter: [Work]'"),
    ("t.yaml", "trees:\n Main:\n  Work:\n  ticks: 1", "'ticks' stands level with the tag Work"),
    ("t.yaml", "trees: {A: Work}\n---\ntrees: {B: Work}", "t.yaml:3: a second YAML document"),
    ("t.yaml", "[" * 100_000, "deeper than 100"),
    ("t.yaml", doubling_aliases(), "aliases expanded"),
    ("t.yaml", "include: [approach.yaml]", "For the shipped tree, write only 'approach'"),
    ("t.yaml", f"include: [{'recover, ' * 201}]", "the includes pass the limit"),
    ("t.yaml", f"trees: {{A: {{Sequence: [{'Wrok, ' * 201}]}}}}", "stopped looking after 200"),
    ("t.yaml", model_with_ports(101), "up to 100 ports"),
    ("t.yaml", subtree_chain(40, calls=2), "passes the limit of 200,000 nodes"),
    ("t.yaml", subtree_chain(2000, calls=1), "passes the limit of 100 levels"),
]


@pytest.mark.parametrize(("name", "content", "message"), BAD_FILES, ids=[f[2] for f in BAD_FILES])
def test_a_bad_file_is_refused_with_a_reason(write, errors, name, content, message):
    assert message in "\n".join(errors(write(name, content)))


def test_aliases_in_included_files_count_towards_one_limit(write, errors):
    for name in "ab":  # 10 MB each
        nodes = f"&long {{Move: {{label: {'x' * 10_000}}}}}{', *long' * 1000}"
        write(f"{name}.yaml", f"trees: {{{name}: {{Sequence: [{nodes}]}}}}")
    (error,) = errors(write("t.yaml", "include: [a.yaml, b.yaml]"))
    assert error.startswith("b.yaml: the includes pass the limit")


def test_the_first_merged_mapping_wins_and_a_nodes_own_ports_win_over_it(write, toys, log):
    ports = "<<: [{label: first, turn: 1}, {label: second, distance: 0.5}], turn: 2"
    load(write("t.yaml", f"trees: {{A: {{Move: {{{ports}}}}}}}"), toys, context=log).tick()
    assert log == [(0.5, 2, None, "first")]


def test_the_deepest_tree_allowed_runs(tree_of):
    script = "!" * 48 + "1"
    body = '<Repeat num_cycles="1" _while="1">' * 99 + f'<ScriptCondition code="{script}"/>'
    assert tree_of(body + "</Repeat>" * 99).tick_until_quiet() is Status.SUCCESS


def test_missing_files_and_names_are_explained(write, errors):
    write("tree.xml", "")
    assert errors("tre.xml") == ["tre.xml: no such file. Did you mean 'tree.xml'?"]
    write("folder.xml/tree.xml", "")
    assert "this is a folder" in errors("folder.xml")[0]
    assert "no shipped tree has this name" in errors("nonesuch")[0]
