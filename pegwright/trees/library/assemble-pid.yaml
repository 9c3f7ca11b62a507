# As `assemble`, but inserts by a position loop under a PID force loop.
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
                - PidInsert:
                    hole: "{hole}"
                    timeout: 3.5 s
                    cause: "{cause}"
                    press: 8.96 N
                    stiffness: 1990 N/m
                    tilt_stiffness: 16.4 Nm/rad
                    yaw_stiffness: 2.27 Nm/rad
                    centre: 15.7 mm
                    touch_speed: 22.3 mm/s
                    dither: 1.61 mm
                    dither_period: 1.24 s
                    proportional: 0.0647
                    integral: 0.35
                    derivative: 0.0265
      - Release
