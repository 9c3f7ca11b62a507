# Inserts by recognising the contact state each period, and making the motion that corrects it.
main: Assemble
include: [approach.yaml, recover.yaml]
trees:
  Assemble:
    Sequence:
      - Script: {code: "cause := 'none'; misses := 0"}
      - RetryUntilSuccessful:
          num_attempts: 3
          children:
            - Sequence:
                - SubTree: {ID: Recover, _autoremap: true, _skipIf: "cause == 'none'"}
                - SubTree: {ID: Approach, _autoremap: true}
                - SubTree: {ID: InsertByContactState, hole: "{hole}", cause: "{cause}"}
      - Release

  # The corrections come and go, so one leaf beside them keeps the time.
  InsertByContactState:
    Parallel:
      success_count: 1
      children:
        - AwaitSeating: {hole: "{hole}", timeout: 9 s, cause: "{cause}"}
        - ReactiveSequence:
            - RecogniseContact: {hole: "{hole}", state: "{contact}"}
            - SubTree: {ID: Correct, _autoremap: true}

  Correct:
    Switch5:
      variable: "{contact}"
      case_1: surface
      case_2: one-point
      case_3: two-point
      case_4: jammed
      case_5: seated
      children:
        - SearchSurface: {hole: "{hole}", cause: "{cause}"}
        - YieldSideways: {hole: "{hole}", cause: "{cause}"}
        - Straighten: {hole: "{hole}", cause: "{cause}"}
        - Unjam: {hole: "{hole}", cause: "{cause}"}
        - PressHome: {hole: "{hole}", cause: "{cause}"}
        - Descend: {hole: "{hole}", cause: "{cause}"}
