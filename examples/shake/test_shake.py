from pegwright_shake import Shake

from pegwright.runs import check_skill


def test_shake_keeps_the_contract():
    outcome = check_skill(Shake, {"distance": "3 mm"}, start="holding")
    assert outcome.status == "SUCCESS"
