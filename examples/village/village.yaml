# yaml-language-server: $schema=../../docs/world.schema.json
# A small MUD, for one player (`worldtree play`) or many (`worldtree serve`). It never ends, and
# each adventurer has a purse, a quest and a barrow of their own. No script is trusted.

realm: The Shire of Hollin
world: Hollin Vale
start: "@green"
properties:
  title: The Bell of Hollin
  intro: >-
    It is nearly noon when you walk into Hollin, and half the shutters are still closed. The chapel
    bell has not rung for a month, and without it nobody can get up. The sexton, they say, would
    give a good deal to hear it again. (Type "help" if you are new here.)
  help: >-
    Talk to people, and search what looks worth it. In Hollin you can also "buy", "sell", "attack",
    and "give 5 gold to" another player. If you are hurt, rest in the chapel.
  max_score: 50
  messages:
    attack.reply: You have no quarrel with [the noun].
script: customs.lua
