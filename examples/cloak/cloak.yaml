# yaml-language-server: $schema=../../docs/world.schema.json
# Cloak of Darkness: Roger Firth's small test for engines of interactive fiction, in our own words.

area: Opera House
start: "@foyer"
properties:
  title: Cloak of Darkness
  intro: >-
    You have crossed half the city in the rain to be here, and the doors of the opera house swing
    shut behind you. It is very quiet. Surely there ought to be other people?
  max_score: 2

rooms:
  foyer:
    name: Foyer of the Opera House
    description: >-
      Chandeliers burn over an acre of red carpet, for nobody but you. One doorway leads south and
      a narrower one west. The street doors are to the north.
    details:
      - [[chandelier, chandeliers], Every candle is lit. Somebody was expecting a full house.]
      - [[carpet, red], The only wet footprints on it are yours.]
      - [[street, door, doors], Rain is running down the glass.]
    south: "@bar"
    west: "@cloakroom"
    script: |
      function before.go(action)
        if action.text == "north" then
          action:refuse("You have only just come in, and the rain is worse than ever.")
        end
      end
    contents:
      - actor: guest
        label: player
        description: Damp about the ankles, but dressed for the occasion.
        contents:
          - item: velvet cloak
            label: cloak
            in: worn
            tags: wearable
            keywords: [cloak, cape]
            properties: {adjectives: [black]}
            description: >-
              Black velvet, beaded with rain. It is so very black that the light around it seems
              to be draining in.
            script: cloak.lua
            script_exposes: {"@bar": reach}

  cloakroom:
    name: Cloakroom
    description: >-
      Rows of screw holes show where the coats of a whole audience once hung. One brass hook is
      left. The foyer is back to the east.
    details:
      - [[screw, hole, holes, rows], "Whoever took the hooks was thorough, but for one."]
    contents:
      - item: brass hook
        label: hook
        tags: [scenery, supporter]
        keywords: [hook, peg]
        description: It is small, but screwed firmly to the wall.
        script: |
          function after.put_on(action)
            if not self.used then
              self.used = true
              action.actor.score = (action.actor.score or 0) + 1
            end
          end

  bar:
    name: Foyer Bar
    dark: true
    properties: {disturbance: 0}
    description: >-
      After the foyer it is a shabby place, with bare shelves and not a glass in sight. Someone has
      written a message in the sawdust on the floor. The way out is north.
    details:
      - [[shelf, shelves], Rings in the dust show where the bottles stood.]
    script: bar.lua
    contents:
      - item: message
        tags: [scenery, readable]
        keywords: [message, sawdust, floor, writing]
        script: message.lua
