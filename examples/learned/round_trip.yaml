# Assembles the peg, pulls it out again and puts it back where it stood.
#   pegwright run round_trip.yaml --scene paper --models models
main: RoundTrip
include: [assemble]
trees:
  RoundTrip:
    Sequence:
      - LocatePeg: {pose: "{home}"}
      - SubTree: {ID: InAndOut}
      - MoveTo: {pose: "{home}", above: 45 mm, carry: true}
      - Policy: {model: place, goal: "{home}"}
      - Home
  InAndOut:
    Sequence:
      - SubTree: {ID: Assemble, hole: "{hole}"}
      - MoveBy: {z: -30 mm}  # as far as Release drew the hand up
      - CloseHand
      - Policy: {model: pull-out, goal: "{hole}", above: 20 mm}
