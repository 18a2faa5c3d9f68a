# yaml-language-server: $schema=../../docs/world.schema.json
# The barrow is parked, so whoever goes down gets a fresh copy, which lasts until they come out.

parked:
  - area: The Barrow
    label: barrow
    modifiers:
      grave-chill: {stat: stats/attack, dec: 2, reach: contents, only_tags: adventurer}
    script: |
      function on.arrive(action)
        action:tell("{cyan}The chill of the grave creeps into your arms, and weakens them.{reset}")
      end
    rooms:
      passage:
        name: Barrow Passage
        description: >-
          Slabs of stone make the walls and the roof. A little daylight follows you down the steps,
          and gives up. The passage goes on south.
        south: "@gallery"

      gallery:
        name: Gallery of the Guard
        dark: true
        description: >-
          There are twelve niches here, and eleven heaps of bones. Doorways lead north and south.
        details:
          - [[niche, niches, heap, heaps, bones], The twelfth has been swept.]
        south: "@tomb"
        contents:
          - prototype: skeleton
            script: |
              function on.depart(action)
                if action.text == "south" then action:refuse("[The self] bars the way.") end
              end

      tomb:
        name: The King's Bedchamber
        dark: true
        description: >-
          It was built as a tomb, but someone has stuffed every crack with moss to keep the noise
          out. The only doorway is north.
        details:
          - [[moss, crack, cracks], It cannot have helped much.]
        contents:
          - prototype: wight
          - container: stone coffer
            tags: fixed
            closed: true
            description: It does duty as a bedside table.
            contents: [{prototype: torc}]
