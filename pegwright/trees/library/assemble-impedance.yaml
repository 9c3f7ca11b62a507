# As `assemble`, but inserts by impedance control.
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
                - ImpedanceInsert:
                    hole: "{hole}"
                    timeout: 3.5 s
                    cause: "{cause}"
                    press: 4.91 N
                    stiffness: 1650 N/m
                    tilt_stiffness: 4.74 Nm/rad
                    yaw_stiffness: 2.05 Nm/rad
                    centre: -3.19 mm
                    touch_speed: 8.77 mm/s
                    dither: 1.36 mm
                    dither_period: 0.577 s
      - Release
