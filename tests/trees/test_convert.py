"""Conversions are judged by the standard library's XML parser and PyYAML's own loader."""

import textwrap
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pegwright.skills import NODES
from pegwright.trees import TreeError, prepare
from pegwright.trees.converting import convert
from pegwright.trees.export.drawing import draw_text
from pegwright.trees.files.reading import shipped_trees

GROOT2 = """\
<?xml version="1.0" encoding="UTF-8"?>
<!-- Licence
     second line -->
<root BTCPP_format="4" main_tree_to_execute="Main" project="x">
  <include path="other.xml"/>
  <!-- the job -->
  <BehaviorTree ID="Main" _description="all of it">
    <Sequence name="no">
      <!-- first -->
      <!-- second -->
      <Action ID="Pick" peg="{peg}" speed=""/>
      <Script code="a := 'x' # 1 &lt; 2"/>
      <!-- <Old/> -->
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Empty"/>
  <TreeNodesModel>
    <Action ID="Pick" editable="true">
      <input_port name="peg" type="std::vector&lt;int&gt;">Where: it is</input_port>
    </Action>
  </TreeNodesModel>
  <!-- the end -->
</root>
"""


def converted(folder, text, suffix, to_format):
    path = Path(folder, f"t.{suffix}")
    path.write_text(text, encoding="utf-8")
    return convert(path, to_format)


def round_trip(folder, xml):
    return converted(folder, converted(folder, xml, "xml", "yaml"), "yaml", "xml")


def outline(xml):
    def of(element):
        return element.tag, element.attrib, (element.text or "").strip(), [*map(of, element)]

    builder = ElementTree.TreeBuilder(insert_comments=True)
    return of(ElementTree.fromstring(xml, ElementTree.XMLParser(target=builder)))


def test_a_groot2_file_comes_back_whole(tmp_path):
    back = round_trip(tmp_path, GROOT2)
    assert outline(back) == outline(GROOT2)
    assert "<!-- Licence\n     second line -->\n<root" in back


def test_the_yaml_is_as_a_person_would_write_it(tmp_path):
    xml = """<root BTCPP_format="4"><BehaviorTree ID="Main"><Repeat num_cycles="3">
        <Fallback><Held/><Pick peg="{peg}" lift="5 mm"/></Fallback></Repeat>
        </BehaviorTree></root>"""
    expected = """\
        trees:
          Main:
            Repeat:
              num_cycles: 3
              children:
                - Fallback:
                    - Held
                    - Pick: {peg: "{peg}", lift: 5 mm}
        """
    assert converted(tmp_path, xml, "xml", "yaml") == textwrap.dedent(expected)


def test_every_yaml_comment_reaches_the_xml_and_nothing_else_does(tmp_path):
    text = """\
        # one
        main: Main  # two
        trees:
          Main:  # three
            Sequence:
              # --- four é ---
              - Say: {text: "é # not this"}  # five
              - Script:
                  # six
                  code: |  # seven
                    s := '#nor this'
              - Say: {text: a#b}
        # eight"""
    xml = converted(tmp_path, textwrap.dedent(text), "yaml", "xml")
    comments = [part.partition("-->")[0].strip(" -") for part in xml.split("<!--")[1:]]
    assert comments == ["one", "two", "three", "four é", "five", "six", "seven", "eight"]
    assert [say.get("text") for say in ElementTree.fromstring(xml).iter("Say")] == [
        *("é # not this", "a#b")
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("trees: {Main: {Say: {my port: 1}}}", "cannot be a name in XML"),
        (r'trees: {Main: {Say: {text: "\a"}}}', "cannot hold the control character"),
        ("trees: {Main: {Say: {a: 1, a: 2}}}", "duplicate key 'a'"),
    ],
)
def test_what_would_be_lost_is_refused(tmp_path, text, message):
    with pytest.raises(TreeError, match=message):
        converted(tmp_path, text, "yaml", "xml")


def test_a_version_3_file_is_not_relabelled_as_version_4(tmp_path):
    xml = '<root><BehaviorTree ID="A"><SubTree ID="B" inner="outer"/></BehaviorTree></root>'
    with pytest.raises(TreeError, match="put braces round"):
        converted(tmp_path, xml, "xml", "yaml")


def test_a_comment_is_found_after_a_unicode_line_break(tmp_path):
    xml = converted(tmp_path, "trees:\u2028\u2028\u2028 A: B # kept", "yaml", "xml")
    assert "<!-- kept -->" in xml


@pytest.mark.parametrize("name", shipped_trees())
def test_a_shipped_tree_is_the_same_when_converted_into_another_folder(tmp_path, name):
    copy = tmp_path / "copy.xml"
    copy.write_text(convert(shipped_trees()[name], "xml"), encoding="utf-8")
    assert draw_text(prepare(copy, NODES).root) == draw_text(prepare(name, NODES).root)


names = st.sampled_from(["A", "no", "Sequence", "é_1", "null", "BehaviorTree", "ID", "_skipIf"])
texts = st.text("ab1 é𝄞\n\t\x85\u2028#:,-&*!|<>'\"%@`{}[]\\~=.", max_size=8) | names
comments = st.builds(ElementTree.Comment, st.text("ab é#:<&'\"", max_size=6).filter(str.strip))


def element(tag, attributes, children):
    made = ElementTree.Element(tag, attributes)
    made.extend(children)
    return made


attributes = st.dictionaries(names, texts, max_size=3)
nodes = st.recursive(
    st.builds(element, names, attributes, st.just([])),
    lambda inner: st.builds(element, names, attributes, st.lists(inner | comments, max_size=3)),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.dictionaries(texts, nodes, min_size=1, max_size=2))
@example({"<<": element("A", {}, [])})  # quoted, it is no merge key
def test_any_tree_survives_xml_to_yaml_and_back(tmp_path_factory, roots):
    trees = [element("BehaviorTree", {"ID": name}, [root]) for name, root in roots.items()]
    xml = ElementTree.tostring(element("root", {"BTCPP_format": "4"}, trees), encoding="unicode")
    folder = tmp_path_factory.getbasetemp()
    as_yaml = converted(folder, xml, "xml", "yaml")
    assert list(yaml.load(as_yaml, yaml.BaseLoader)["trees"]) == list(roots)
    assert outline(converted(folder, as_yaml, "yaml", "xml")) == outline(xml)
