# yaml-language-server: $schema=../../docs/world.schema.json
# `worth` is what a trader pays.

prototypes:
  weapon: {tags: wieldable}

  cudgel:
    prototype: weapon
    name: oak cudgel
    keywords: [club, stick]
    description: A table leg that has gone up in the world. It adds 1 to your attack.
    modifiers:
      edge: {stat: stats/attack, inc: 1, reach: holder, while_in: held.weapon}

  short-sword:
    prototype: weapon
    name: short sword
    keywords: [blade]
    description: Plain, sharp and honest. It adds 3 to your attack.
    properties: {worth: 6}
    modifiers:
      edge: {stat: stats/attack, inc: 3, reach: holder, while_in: held.weapon}

  sickle:
    prototype: weapon
    name: silver sickle
    keywords: [blade]
    tags: silver
    description: It was made for mistletoe, but is not particular. It adds 4 to your attack.
    properties: {worth: 10}
    modifiers:
      edge: {stat: stats/attack, inc: 4, reach: holder, while_in: held.weapon}

  leather-jerkin:
    name: leather jerkin
    keywords: [armour, armor]
    tags: wear-body
    description: It was stiff when the cow had it. It adds 2 to your defence.
    properties: {worth: 5}
    modifiers:
      padding: {stat: stats/defence, inc: 2, reach: wearer}

  helmet:
    name: bronze helmet
    keywords: [helm]
    tags: wear-head
    description: Green with age, and hardly dented. It adds 1 to your defence.
    properties: {worth: 8}
    modifiers:
      padding: {stat: stats/defence, inc: 1, reach: wearer}

  scarf:
    name: woollen scarf
    tags: wear-neck
    description: Two yards of somebody's winter evenings. It adds 1 to your defence.
    modifiers:
      padding: {stat: stats/defence, inc: 1, reach: wearer}

  brass-lantern:
    name: brass lantern
    keywords: [lamp, light]
    tags: switchable
    description: It has a little wheel to turn it on and off.
    properties: {lit: 1, worth: 3}

  healing-potion:
    name: healing potion
    keywords: [bottle]
    tags: drinkable
    description: It is {red}red{reset}, and the label promises 15 hp or your money back.
    properties:
      worth: 2
      effects: [[stats/hp, inc, 15, stats/max_hp]]

  mug-of-ale:
    name: mug of ale
    keywords: [beer]
    tags: drinkable
    description: Courage by the pint. It adds 2 to your attack for five minutes.
    properties: {boost_seconds: 300}
    modifiers:
      consumed: {stat: stats/attack, inc: 2}

  food:
    tags: edible
    properties:
      effects: [[stats/hp, inc, 4, stats/max_hp]]

  apple: {prototype: food, name: apple, description: Only one side of it is bruised.}
  loaf-of-bread: {prototype: food, name: loaf of bread, description: Baked at the crack of noon.}
  mushroom:
    prototype: food
    name: brown mushroom
    description: The safe kind, almost certainly.
    properties: {worth: 1}

  torc:
    name: golden torc
    tags: wear-neck
    description: A collar of twisted gold. The shop would pay well for it.
    properties: {worth: 20}

  gate-key:
    name: rusty key
    description: The label says "Moor gate. Keep LOCKED."

  clapper:
    name: iron clapper
    description: The tongue of the chapel bell. A sock has been pulled over it.

  no-geese:
    kind: room
    guards:
      enter: {rule: not actor has tag livestock}
