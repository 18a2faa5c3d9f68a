# yaml-language-server: $schema=../../docs/world.schema.json

areas:
  hollin:
    name: Hollin
    respawn:
      every: 10m
      rules:
        - {spawn: goose, at: "@pond", max: 1}
        - {spawn: rat, at: "@cellar", max: 1}
        - {spawn: cudgel, at: "@barrel", exclusive: true}
        - {spawn: scarf, at: "@chest", exclusive: true}
        - {spawn: gate-key, at: "@desk", in: drawer, exclusive: true}
        - set: {compartments/drawer/hidden: true, compartments/drawer/closed: true}
          at: "@desk"
    rooms:
      green:
        name: Village Green
        description: >-
          Cottages doze around a square of long grass. The chapel stands to the north and the inn
          to the south. The High Street runs east, and a lane wanders off west.
        details:
          - [[cottage, cottages, shutters], Somebody is snoring behind every one.]
          - [[grass], Mowing is a job for the early morning.]
        north: "@churchyard"
        south: "@inn"
        east: "@high-street"
        west: "@mill-lane"
        contents:
          - item: notice board
            tags: fixed
            keywords: [notice, sign]
            description: One notice is pinned over all the rest. You could read it.
            properties:
              text: >-
                "WANTED, a bold person, to see about the bell. Apply to the sexton, in the chapel.
                Also wanted, a less bold person, to see about the rat in the cellar of the inn."

      inn:
        prototype: no-geese
        name: The Late Riser
        description: >-
          The inn is low, brown and warm, and breakfast is served until dusk. Stairs go up to the
          guest room and down to the cellar. The green is to the north.
        details:
          - [[stair, stairs], 'Type "up" or "down" to take them.']
        up: "@guest-room"
        down: "@cellar"
        contents:
          - prototype: trader
            name: innkeeper
            keywords: [keeper, landlady, woman]
            description: A broad woman in an apron and a nightcap.
            properties:
              greeting: >-
                "Morning, or whatever it is. Say 'list' if you are hungry. And if you should happen
                to tread on that rat downstairs, keep whatever it has stolen."
              wares: [[mug-of-ale, 3], [loaf-of-bread, 1]]

      guest-room:
        name: Guest Room
        description: The ceiling slopes so steeply that guests are advised to sleep face down.
        contents:
          - item: feather bed
            tags: [fixed, supporter, enterable]
            description: You begin to see the village's point of view.
          - container: pine chest
            label: chest
            tags: fixed
            closed: true
            description: It is where the innkeeper keeps what guests leave behind.

      cellar:
        name: Cellar
        description: Casks line the walls, in the grey light from a grating. The stairs lead up.
        details:
          - [[cask, casks], Each has been gnawed at one corner.]
          - [[grating], It shows a strip of the green.]

      high-street:
        name: High Street
        description: >-
          It is forty paces long, with a shop on the north side and a smithy on the south. The
          green is west, and to the east the road leaves the village by a bridge.
        north: "@shop"
        south: "@smithy"
        east: "@bridge"

      shop:
        prototype: no-geese
        name: General Shop
        description: >-
          Everything hangs from the ceiling, so that customers go about with a stoop. Type "list"
          to see what is for sale. The street is to the south.
        contents:
          - prototype: trader
            name: shopkeeper
            keywords: [keeper, man]
            description: A small man, who has never had to stoop.
            properties:
              greeting: >-
                "Going over the bridge? Then you will want a lantern, and a potion for afterwards.
                I buy things too."
              wares: [[brass-lantern, 6], [healing-potion, 5]]

      smithy:
        prototype: no-geese
        name: Smithy
        description: >-
          The forge has only just been lit. Type "list" to see what the smith has ready. The street
          is to the north.
        details:
          - [[forge, fire], It should be hot by bedtime.]
        contents:
          - prototype: trader
            name: smith
            keywords: [blacksmith]
            description: She has arms like a ship's cable, and is yawning.
            properties:
              greeting: >-
                "A sword does nothing until you wield it, nor a jerkin until you wear it. You would
                be surprised. If you have no money, help yourself from the barrel."
              wares: [[short-sword, 12], [leather-jerkin, 10]]
          - {container: barrel, label: barrel, tags: fixed, description: It is marked "Free".}

      mill-lane:
        name: Mill Lane
        description: >-
          The lane runs between hedges, from the green in the east to the mill in the west. A muddy
          track goes south.
        west: "@mill"
        south: "@pond"

      mill:
        prototype: no-geese
        name: Mill
        description: The wheel turns, and the stones grind nothing at all. The lane is to the east.
        details:
          - [[wheel, stone, stones], They have been at it since dawn.]
        contents:
          - prototype: villager
            name: miller
            description: White from head to foot, and lying on the sacks.
            properties:
              greeting: >-
                "I went down that barrow once," he says, without opening his eyes. "The cold gets
                into your arms, so that you can hardly swing. Have an ale first, is my advice."

      pond:
        name: Duck Pond
        description: >-
          Green water lies under a willow. There have been no ducks since the goose came. The lane
          is to the north.
        details:
          - [[water, pond], "A face looks back at you, rather greener than your own."]
          - [[willow, tree], It has let itself go.]

      churchyard:
        name: Churchyard
        description: >-
          The headstones lean together like gossips. The chapel porch is to the north, and the
          green to the south.
        details:
          - [[headstone, headstones, stone, stones, grave], Most of them say "Only sleeping".]
        north: "@chapel"

      chapel:
        prototype: no-geese
        name: Chapel
        description: >-
          It is whitewashed, and so peaceful that wounds close while you wait. A ladder goes up to
          the belfry. The vestry is east, and the churchyard south.
        east: "@vestry"
        up: "@belfry"
        script: |
          understand("wait", "rest|pray|sleep")

          function on.turn(action)
            local guest = action.actor
            if not guest:is("player") or guest["stats/hp"] >= guest:stat("stats/max_hp") then
              return
            end
            local hp = guest:apply{property = "stats/hp", inc = 7, max_property = "stats/max_hp"}
            action:tell("The quiet does you good. You have [hp] hp.", {hp = hp})
          end
        contents:
          - prototype: villager
            name: sexton
            keywords: [man]
            description: A thin old man. His arms still rise and fall a little, on the hour.
            script: sexton.lua

      vestry:
        name: Vestry
        description: A cupboard of a room, which smells of candle ends. The chapel is to the west.
        contents:
          - container: writing desk
            label: desk
            tags: [fixed, supporter]
            description: It is a good deal deeper than it needs to be. It might repay a search.
            compartments:
              drawer: {hidden: true, closed: true}
            script: |
              function instead.search(action)
                if not self["compartments/drawer/hidden"] then return false end
                self["compartments/drawer/hidden"] = false
                action:report("[The actor] [finds|find] a secret drawer in [the self].")
              end

      belfry:
        name: Belfry
        description: >-
          From here you can see over the roofs to the moor, and the hump of the barrow on it. The
          ladder leads down.
        contents:
          - item: great bell
            tags: [fixed, ringable]
            keywords: [rope]
            description: Around the rim it says "I Wake the Living". It does not mention the dead.
            script_exposes: {"@hollin": sight}
            script: |
              local function ring(action)
                if action.actor.quest ~= "done" then
                  return action:refuse("The bell swings to and fro without a sound.")
                end
                find("@hollin"):tell_around(
                  "{bold}BONG!{reset} The bell rings out, and all over Hollin the shutters fly open.")
                action.actor:call("award", "bell", 5)
              end

              instead.ring = ring
              instead.pull = ring
