# The corrections of the inserting episodes. They land at full speed and search from wherever the
# peg bounces to, so that the readings hold blows. A change here changes the test's episodes too.
trees:
  Correct:
    Switch5:
      variable: "{contact}"
      case_1: surface
      case_2: one-point
      case_3: two-point
      case_4: jammed
      case_5: seated
      children:
        - SearchSurface: {hole: "{hole}", force: 4.5, pitch: 0.001, widest_gap: 12 mm}
        - YieldSideways: {hole: "{hole}", landing: 0.04}
        - Straighten: {hole: "{hole}", landing: 0.04}
        - Unjam: {hole: "{hole}"}
        - PressHome: {hole: "{hole}", speed: 0.04}
        - Descend: {hole: "{hole}", landing: 0.04}
