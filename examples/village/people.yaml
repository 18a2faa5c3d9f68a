# yaml-language-server: $schema=../../docs/world.schema.json

prototypes:
  # Each new character is an instance of the prototype with this name.
  player:
    kind: actor
    name: adventurer
    description: Muddy to the knees, and up earlier than anyone in Hollin.
    tags: adventurer
    stats: {hp: 20, max_hp: 20, attack: 2, defence: 1}
    properties: {gold: 20, score: 0}
    contents: [{prototype: apple}]
    script: adventurer.lua
    script_exposes: {"@chapel": sight}

  villager:
    kind: actor
    script: |
      function instead.talk(action)
        action:tell(self.greeting)
      end

      function instead.give(action)
        action:refuse("[The self] [has|have] no use for [the noun].")
      end

  trader:
    prototype: villager
    script: trader.lua

  goose:
    prototype: villager
    name: grey goose
    tags: livestock
    description: She is the only one in Hollin who keeps regular hours, and she knows it.
    properties: {greeting: The goose hisses. It seems to be her last word on the matter.}
    script: |
      every(40, function()
        local exits = self.room:children{kind = "exit"}
        self:perform("go", exits[math.random(#exits)])
      end)

  # A monster that is `fierce` starts the fight. Its `bounty` and `points` go to the winner.
  monster:
    kind: actor
    tags: monster
    script: monster.lua

  rat:
    prototype: monster
    name: fat rat
    description: It has been at the cheese, the candles and, by the look of it, the beer.
    stats: {hp: 6, max_hp: 6, attack: 0, defence: 0}
    properties: {blow: bites, bounty: 4, points: 5}

  wolf:
    prototype: monster
    name: lean wolf
    description: You could count its ribs, if it would stop circling.
    stats: {hp: 12, max_hp: 12, attack: 2, defence: 1}
    properties: {blow: snaps at, fierce: true, bounty: 8, points: 5}

  spider:
    prototype: monster
    name: cave spider
    description: It is as wide as a cartwheel. Something silver is tangled in the silk on its back.
    stats: {hp: 14, max_hp: 14, attack: 2, defence: 1}
    properties: {blow: stabs at, fierce: true, bounty: 6, points: 10}
    contents: [{prototype: sickle}]

  skeleton:
    prototype: monster
    name: skeleton
    description: It has stood guard for a thousand years, and is glad of something to do.
    stats: {hp: 12, max_hp: 12, attack: 3, defence: 1}
    properties: {blow: hacks at, fierce: true, bounty: 6, points: 5}
    contents: [{prototype: helmet, in: worn.head}]

  wight:
    prototype: monster
    name: barrow wight
    description: >-
      A tall grey king with rings under his eyes. He was promised eternal rest, and then they built
      a belfry.
    stats: {hp: 20, max_hp: 20, attack: 4, defence: 2}
    properties: {blow: claws at, fierce: true, bounty: 15, points: 10}
    contents: [{prototype: clapper, in: held}]
    script: |
      function before.attack(action)
        local weapon = action.second or action.actor:children{compartment = "held.weapon"}[1]
        if not (weapon and weapon:has_tag("silver")) then
          action:refuse("Your blow goes through him as if through fog. Only silver will bite.")
        end
      end
