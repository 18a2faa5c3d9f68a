# yaml-language-server: $schema=../../docs/world.schema.json

prototypes:
  creature:
    kind: actor
    tags: wild
    stats: {warmth: 3, strength: 1}

  gull:
    prototype: creature
    name: herring gull
    description: It looks at you with one eye, and at your pockets with the other.

  crab:
    prototype: creature
    name: shore crab
    description: He would like a word about the trespassing.

  oilskin:
    name: yellow oilskin
    keywords: [yellow, oilskin, coat]
    description: It can stand up by itself, and would rather.
    weight: 2
    modifiers:
      proofing: {stat: stats/warmth, inc: 4, reach: wearer}

  oil-can:
    name: can of lamp oil
    keywords: [can, oil]
    description: The last full one.
    weight: 4
