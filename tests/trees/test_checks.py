import pytest

from pegwright.errors import InputError
from pegwright.trees import Action, Condition, Status, load, prepare


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("<Sequense><Work/></Sequense>", "unknown node 'Sequense'. Did you mean 'Sequence'?"),
        ('<Action ID="work"/>', "unknown node 'work'. Did you mean 'Work'?"),
        ("<Action/>", "Action needs an 'ID'"),
        ("<Main/>", "write a SubTree with ID 'Main'"),
        ('<Move distanse="1"/>', "Did you mean 'distance'?\n  Ports: distance [m], turn [rad], to"),
        ('<Above valeu="1"/>', "Above has no port 'valeu'. Did you mean 'value'?"),
        ('<Work _skipif="1"/>', "no attribute '_skipif'. Did you mean '_skipIf'?"),
        ('<Work ticks="1.5"/>', "Work, port 'ticks': '1.5' is not a whole number."),
        ('<Work fails="maybe"/>', "'maybe' is not true or false."),
        ('<Above value="nan"/>', "finite"),
        ('<Move distance="-5 mm"/>', "'-5 mm' is out of range. It must be > 0 and <= 1 m."),
        ('<Move distance="2 deg"/>', "'2 deg' is an angle, not a length."),
        ("<Above/>", "Above needs the port 'value'"),
        ('<Above value=""/>', "Above needs the port 'value'"),
        (
            '<Move to="hole"/>',
            "is not a point. Write x;y. To read a key, write it in braces: {hole}",
        ),
        ('<Find point="hole"/>', "an output needs a key in braces. Write {hole}."),
        ("<Sequence/>", "Sequence takes at least 1 child, but has 0"),
        ("<Inverter><Work/><Work/></Inverter>", "takes one child, but has 2. Wrap them"),
        ("<Work><Work/></Work>", "Work takes no children"),
        ("<IfThenElse><Work/></IfThenElse>", "takes 2 to 3 children"),
        (
            '<Parallel success_count="3"><Find/></Parallel>',
            "success_count is 3, but there are only 1",
        ),
        ('<Work _while="a >"/>', "Work, '_while': the script 'a >' ends too soon"),
        ('<Precondition if="1" else="FALURE"><Work/></Precondition>', "Did you mean 'FAILURE'?"),
        ('<SubTree ID="Mian"/>', "no tree is called 'Mian'. Did you mean 'Main'?"),
        ('<SubTree ID="Main"/>', "a tree runs itself: Main -> Main"),
        ("<Work/><Work/>", "needs one root node, but has 2"),
        ("<Sequence>Work/><Work/></Sequence>", "Sequence holds stray text: 'Work/>'"),
        ("<SequenceStar><Work/></SequenceStar>", "from version 3: write SequenceWithMemory"),
        ('<Parallel success_threshold="1"><Work/></Parallel>', "version 3: write 'success_count'"),
        (
            '<Switch2 variable="cause" case_1="a" case_2="b"><Find/><Find/><Find/></Switch2>',
            "To read a key, write {cause}",
        ),
        (
            '<Sequence><Find point="{p}"/><Above value="{p}"/></Sequence>',
            "{p} is float here, but Point in Find, port 'point' at t.xml:1",
        ),
        (
            '<Sequence><Find height="{h}"/><Move turn="{h}"/></Sequence>',
            "{h} is float [rad] here, but float [m]",
        ),
    ],
)
def test_each_mistake_is_reported_once_with_its_remedy(xml, errors, body, message):
    (error,) = errors(xml(body))
    assert error.startswith("t.xml:1: ")
    assert message in error


def test_all_mistakes_are_reported_together_in_order(write, errors):
    path = write(
        "t.yaml",
        """\
        trees:
          Main:
            Sequence:
              - Wrok
              - Move:
                  distance: 1 N
                  turn: 1
                  turn: 2
              - Work:
                  _skipIf: !done
              - Find: {point: "{p}"}
              - Above: {value: "{p}"}
          Unused: Abov
        main: Main
        """,
    )
    assert [error.split(":")[1] for error in errors(path)] == ["4", "6", "8", "10", "12", "13"]


def test_types_are_followed_through_subtrees(xml, errors):
    main = (
        '<Sequence><Find point="{p}"/><SubTree ID="T" v="{p}"/>\n<SubTree ID="T" v="p"/></Sequence>'
    )
    literal, clash = errors(xml(main, T='<Above value="{v}"/>'))
    assert clash.startswith("t.xml:3: Above, port 'value': {v} is float here, but Point")
    assert literal.startswith("t.xml:2: SubTree passes 'v' to Above, port 'value': 'p' is not a")


def test_recursion_through_another_tree_is_refused(xml, errors):
    path = xml('<SubTree ID="A"/>', A='<SubTree ID="B"/>', B='<SubTree ID="A"/>')
    assert errors(path) == ["t.xml:3: a tree runs itself: A -> B -> A. To loop, use Repeat."]


def test_several_trees_need_a_main_one(write, errors):
    path = write("t.yaml", "trees: {Yes: AlwaysSuccess, No: AlwaysFailure}")
    assert "several trees and no main one: Yes, No." in errors(path)[0]
    assert load(path, main="No").tick_until_quiet() is Status.FAILURE


def test_a_version_3_file_is_told_what_to_change(write, errors, warnings):
    trees = "<BehaviorTree><Work/></BehaviorTree></root>"
    assert 'Write BTCPP_format="4"' in errors(write("t.xml", f'<root BTCPP_format="3">{trees}'))[0]
    assert "does not state its format" in warnings(write("t.xml", f"<root>{trees}"))[0]
    call = '<BehaviorTree ID="M"><SubTree ID="BehaviorTree_1" inner="outer"/></BehaviorTree>'
    assert "put braces round" in errors(write("t.xml", f"<root>{call}{trees}"), main="M")[0]


def test_a_class_can_add_its_own_check(xml, errors):
    class Span(Condition):
        low: float = 0
        high: float

        @classmethod
        def check_ports(cls, literals):
            if literals.get("high", 1e9) < literals["low"]:
                raise ValueError("high is below low.")

        def update(self):
            return Status.SUCCESS

    body = '<Sequence><Span high="{h}"/>\n<Span high="-1"/></Sequence>'
    assert errors(xml(body), Span) == ["t.xml:2: Span: high is below low."]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (int, "is not a node class"),
        (type("Lazy", (Action,), {}), r"until it defines update\(\)"),
        (type("Sleep", (Action,), {"update": print}), "same name as a built-in node"),
    ],
)
def test_unusable_classes_are_refused(xml, given, message):
    with pytest.raises(InputError, match=message):
        prepare(xml("<AlwaysSuccess/>"), [given])


def test_a_key_that_nothing_writes_is_a_warning_unless_strict(xml, warnings, errors):
    path = xml('<Sequence><Find height="{height}"/><Above value="{heigth}"/></Sequence>')
    assert "nothing writes the key 'heigth'. Did you mean 'height'?" in warnings(path)[0]
    assert "--set heigth=VALUE" in errors(path, strict=True)[0]
    assert warnings(path, strict=True, supplied=["heigth"]) == []


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('<Script code="x = 1"/>', "':=' creates one"),
        ('<SetBlackboard output_key="{x}" value="1"/>', "leave out the braces"),
        ('<Sequence><Script code="v := 1"/><SubTree ID="T"/></Sequence>', "has its own keys"),
        ('<Sequence><Find point="{p}"/><Move label="p"/></Sequence>', "write {p}"),
        ("<ReactiveSequence><Work/><Work/></ReactiveSequence>", "restart each other for ever"),
        (
            """<ReactiveFallback><Timeout msec="9"><Sleep msec="5"/></Timeout>
            <Sequence><Find/><Work/></Sequence></ReactiveFallback>""",
            "starts Sleep (line 1) again on every tick, which halts Work (line 2)",
        ),
        (
            '<Parallel><Work name="a"/><Inverter><Work name="b"/></Inverter></Parallel>',
            "lets a (line 1) and b (line 1) command the arm at once",
        ),
    ],
)
def test_suspicious_trees_load_with_a_warning(xml, warnings, body, message):
    (warning,) = warnings(xml(body, T='<Above value="{v}"/>'))
    assert message in warning


@pytest.mark.parametrize(
    "body",
    [
        "<ReactiveSequence><Find/><Script code='x := 1'/><Work/></ReactiveSequence>",
        "<ReactiveSequence><Fallback><Find/><Work/></Fallback><Work/></ReactiveSequence>",
        "<ReactiveFallback><Sequence><Find/><Work/></Sequence><Work/></ReactiveFallback>",
        "<ReactiveSequence><RunOnce><Work/></RunOnce><Work/></ReactiveSequence>",
        "<Parallel><Sequence><Work/><Work/></Sequence><Sleep msec='1'/></Parallel>",
        "<Sequence><Script code='v := 1'/><SubTree ID='T' _autoremap='true'/></Sequence>",
        "<LoopString queue='1 mm;2 mm' value='{d}'><Move distance='{d}'/></LoopString>",
        "<LoopInt queue='1;2' value='{v}'><SubTree ID='T' v='{v}'/></LoopInt>",
    ],
)
def test_sound_trees_draw_no_warning(xml, warnings, body):
    assert warnings(xml(body, T='<Above value="{v}"/>')) == []


def test_a_name_cannot_steer_the_terminal(write, errors):
    (error,) = errors(write("t.yaml", r'trees: {Main: {Work: {"\e[2J": 1}}}'))
    assert "\x1b" not in error
