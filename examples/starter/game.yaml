start: "@garden"
properties:
  title: The Comet
  intro: >-
    The comet comes once in ninety years, and tonight is the night. Your aunt said that you could
    use her telescope. She did not say that she would be out.

rooms:
  garden:
    name: Garden
    description: A brick path runs north through the lavender to your aunt's front door.
    details:
      - [[lavender], It smells of her wardrobe.]
    north:
      to: "@hall"
      locked: true
      key: "@door-key"
      properties: {door: front door}
    contents:
      - container: letterbox
        keywords: [box]
        tags: fixed
        closed: true
        description: Your aunt believes that no burglar would think of looking in it.
        contents:
          - {item: iron key, label: door-key}

  hall:
    name: Hall
    description: Star charts cover the walls. The garden is to the south.
    script: |
      function on.arrive(action)
        game.finish("You are in, and the night is young")
      end
