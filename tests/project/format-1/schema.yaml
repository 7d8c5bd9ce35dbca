version: "1.0"
memloop:
  format: 1
