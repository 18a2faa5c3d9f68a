# yaml-language-server: $schema=../../docs/world.schema.json
#
# The light on Gull Rock has gone out, and the keeper is asleep.
# Build it with: worldtree build examples/lighthouse lighthouse.db

start: "@jetty"

areas:
  gull-rock:
    name: Gull Rock
    properties:
      weather: fog

    rooms:
      # The shore

      jetty:
        name: Jetty
        description: >-
          Your boat nudges the weedy piles. Somewhere overhead there ought to be a light,
          and there is only fog.
        north: "@shingle"
        contents:
          - actor: you
            label: visitor
            tags: player
            stats: {warmth: 2, strength: 5}

      shingle:
        name: Shingle
        description: Every step rattles. The gulls have been expecting you, or at least your lunch.
        north: "@yard"
        west: "@boathouse"
        east: "@rock-pools"
        contents:
          - {prototype: gull, count: 2}

      boathouse:
        name: Boathouse
        description: Tar, rope, and one oar. Nobody mentions the other oar.
        contents:
          - prototype: oilskin

      rock-pools:
        name: Rock Pools
        description: A dozen small seas, each with a crab who believes he owns it.
        contents:
          - prototype: crab

      yard:
        name: Yard
        description: The tower goes up into the fog. Three socks hang on the line, not drying.
        north: "@hall"
        west: "@garden"

      garden:
        name: Cabbage Patch
        description: Nine cabbages lean east, away from the wind.
        north: "@kitchen"

      # The house

      hall:
        name: Hall
        description: Boots stand in order of leakiness. An iron stair winds up the wall.
        west: "@kitchen"
        east:
          to: "@oil-store"
          keywords: [iron, door]
          locked: true
          key: "@iron-key"
        up: "@landing"

      kitchen:
        name: Kitchen
        description: The range ticks as it cools. A note on the kettle says "NOT for paraffin".
        modifiers:
          range: {stat: stats/warmth, inc: 2, reach: contents}
        contents:
          - item: candle stub
            light: true

      oil-store:
        name: Oil Store
        description: Shelves of empty cans, and a chute that gulps when the tide comes in.
        dark: true
        south:
          to: "@rock-pools"
          one_way: true
          description: The chute for empty cans. It is steep, and very well oiled.
        contents:
          - prototype: oil-can

      # The tower

      landing:
        name: Landing
        description: Step forty of eighty, according to the chalk. Someone has added "only".
        west: "@bedroom"
        up: "@lamp-room"

      bedroom:
        name: Keeper's Room
        description: The bed is curved to fit the wall, and by now so is the keeper.
        contents:
          - actor: keeper
            description: He snores once every twelve seconds, exactly as the light should flash.
            stats: {warmth: 5}
            contents:
              - {prototype: oilskin, in: worn}
          - container: writing desk
            label: desk
            description: It is deeper on the outside than on the inside.
            compartments:
              drawer: {hidden: true, closed: true}
            contents:
              - item: logbook
                in: on
                description: '"Monday: fog. Tuesday: fog. Hid the key from that gull."'
              - item: iron key
                label: iron-key
                in: drawer

      lamp-room:
        name: Lamp Room
        description: A thousand prisms stand ready, with nothing to do.
        east: "@gallery"
        contents:
          - container: great lamp
            label: great-lamp
            description: Its tank is dry.
            transparent: true
            capacity: 1
            guards:
              take:
                rule: actor.stats/strength >= 100
                message: It weighs three tons, and ships are used to it where it is.

      gallery:
        name: Gallery
        description: A railed ledge above the fog. Far out, a ship's bell is asking a question.
        modifiers:
          wind: {stat: stats/warmth, dec: 3, reach: contents}

    respawn:
      every: 10m
      rules:
        - {spawn: gull, at: "@shingle", max: 2}
        - {spawn: oil-can, at: "@oil-store", max: 1}
