extends: paper
arm: iiwa.yaml
placement: {centre: [0.52, 0], spread: 0.14}
