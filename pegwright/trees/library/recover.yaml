# Gets ready for another attempt. Reads the keys `cause`, `misses`, `peg` and `hole`.
main: Recover
trees:
  Recover:
    Switch3:
      variable: "{cause}"
      case_1: jammed
      case_2: not seen
      case_3: missed
      children:
        - SubTree: {ID: BackOff}
        - Home
        # With the peg in hand, a first miss is put down to the hole and a second to the grasp.
        - IfThenElse:
            - Sequence: [PegHeld, Script: {code: "misses += 1"}, ScriptCondition: {code: "misses > 1"}]
            - SubTree: {ID: Regrasp, peg: "{peg}"}
            - SubTree: {ID: LookAgain}
        - SubTree: {ID: LookAgain}

  # Where the learned insertion has missed twice, another method often finds the bores.
  # It leaves `cause` alone, so that a regrasp follows however it fails.
  TiltAndSlide:
    Sequence:
      - ScriptCondition: {code: "cause == 'missed' && misses == 1"}
      - MoveBy: {z: 10 mm}
      - Align: {hole: "{hole}"}
      - TiltInsert: {hole: "{hole}", timeout: 5 s}

  # Draws the pins out of the bores.
  BackOff:
    MoveBy: {z: 120 mm}

  # Clears the camera's view. A hand that does not hold the peg opens first, so as not to drag it.
  LookAgain:
    IfThenElse:
      - PegHeld
      - MoveBy: {z: 120 mm}
      - Sequence: [Release, Home]

  # Stands the peg where it was found, so that the next attempt picks it afresh.
  Regrasp:
    Sequence:
      - MoveBy: {z: 40 mm}
      - MoveTo: {pose: "{peg}", carry: true, above: 50 mm}
      - MoveTo: {pose: "{peg}", carry: true}
      - Release: {retreat: 150 mm}
