# yaml-language-server: $schema=../../docs/world.schema.json

areas:
  wilds:
    name: The Wilds
    respawn:
      every: 10m
      rules:
        - {spawn: wolf, at: "@clearing", max: 1}
        - {spawn: spider, at: "@lair", max: 1}
        - {spawn: mushroom, at: "@stump", in: "on", exclusive: true}
        - {set: {closed: true, locked: true}, at: "@gate-outside"}
        - {set: {closed: true, locked: true}, at: "@gate-inside"}
    rooms:
      bridge:
        prototype: no-geese
        name: Stone Bridge
        description: >-
          One arch carries the road over a quick brown river. Hollin is to the west, and the wilds
          begin to the east.
        details:
          - [[river, water], It is the only thing here in a hurry.]
        east: "@crossroads"

      crossroads:
        name: Crossroads
        description: >-
          Four ways meet: north into a wood, east to the foot of a cliff, south up to the moor and
          west to the bridge.
        north: "@wood"
        east: "@cave-mouth"
        south: "@moor-gate"
        contents:
          - item: signpost
            tags: fixed
            keywords: [sign, post]
            description: It has four arms, and writing on each.
            properties:
              text: '"North, WOLF. East, SPIDER. South, WORSE. West, Hollin, please call again."'

      wood:
        name: Beech Wood
        description: >-
          Grey trunks go up like pillars. Paw prints lead north, and the path back leads south.
        details:
          - [[paw, print, prints], They are the size of your hand.]
        north: "@clearing"

      clearing:
        name: Clearing
        description: Sunlight falls on bracken and old bones. The only path is south.
        details:
          - [[bone, bones], "Sheep, mostly."]
        contents:
          - item: tree stump
            label: stump
            tags: [fixed, supporter]
            description: Things grow on it, given time.

      cave-mouth:
        name: Cave Mouth
        description: >-
          A crack in the cliff leads east, into pitch darkness. Grey threads stir at its edges. The
          crossroads is to the west.
        details:
          - [[thread, threads, web], They are as thick as bootlaces.]
        east: "@cave"

      cave:
        name: Dripping Cave
        dark: true
        description: >-
          Your light slides over wet rock. Daylight is somewhere to the west, and a slope hung with
          webs goes down.
        down: "@lair"

      lair:
        name: Spider's Larder
        dark: true
        description: Bundles hang from the roof, neatly wrapped and in order of size. The way out is up.
        details:
          - [[bundle, bundles, web, webs], There is a gap in the row at about your height.]

      moor-gate:
        name: Moor Gate
        description: >-
          A high wall keeps the moor from the village, or the other way about. An iron gate is set
          in it to the south. The crossroads is to the north.
        south:
          to: "@stones"
          label: gate-outside
          locked: true
          key: gate-key
          properties: {door: iron gate}

      stones:
        name: Standing Stones
        description: >-
          Nine stones lean into the wind around a long green mound. Steps go down into it. The gate
          is to the north, and a scree to the west would get you down to the bridge, though not up
          again.
        details:
          - [[stone, stones], Each has its back to the village.]
          - [[mound, barrow, steps], Cold air comes up the steps. Each who goes down goes alone.]
        north: {to: "@moor-gate", label: gate-inside, properties: {door: iron gate}}
        west: {to: "@bridge", one_way: true}
        down: "@passage"
