# As `assemble`, but inserts by tilting and sliding.
# The values are tuned: docs/compliant-control.md gives the command.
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
                - TiltInsert:
                    hole: "{hole}"
                    timeout: 10 s
                    cause: "{cause}"
                    tilt: 11.6 deg
                    run_up: 6.63 mm
                    lane: 4 mm
                    press: 4.7 N
                    slide: 1.05 N
                    speed: 14.3 mm/s
                    righting_speed: 21.9 deg/s
                    righting_press: 2.23 N
                    touch_speed: 7.87 mm/s
      - Release
