# The learned skills with no recovery: what they manage by themselves.
main: Assemble
include: []
trees:
  Assemble:
    Sequence:
      - LocateHole: {pose: "{hole}"}
      - LocatePeg: {pose: "{peg}"}
      - RetryUntilSuccessful:
          num_attempts: 3
          children:
            - Fallback: [PegLifted, Pick: {peg: "{peg}"}]
      - Fallback: [PegAligned: {hole: "{hole}"}, Align: {hole: "{hole}"}]
      - Fallback: [PegInserted: {hole: "{hole}"}, Insert: {hole: "{hole}"}]
      - Release
