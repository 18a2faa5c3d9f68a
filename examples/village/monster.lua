-- Turn-based combat. An adventurer uses `attack`, and the monster that is its `foe` counterattacks
-- after each of that adventurer's turns. This also works in real time and for several players.

local function roll_damage(attacker, defender)
  return attacker:stat("stats/attack") + math.random(4) - defender:stat("stats/defence")
end

local function handle_defeat(action)
  local winner = action.actor
  action:report("{bold}[The actor] [defeats|defeat] [the self]!{reset}")
  local loot = self:children()
  for _, item in ipairs(loot) do item:move_to(self.room) end
  if #loot > 0 then action:report("[The self] leaves [a loot] behind.", {loot = loot}) end
  action:tell("You pick up {yellow}[bounty] gold{reset}.", {bounty = self.bounty})
  winner.gold = winner.gold + self.bounty
  winner.foe = nil
  winner:call("award", self.prototype, self.points)
  self:destroy()
end

function instead.attack(action)
  if action.noun ~= self or not action.actor:is("player") then return false end
  local weapon = action.second
  if weapon and weapon.compartment ~= "held.weapon" and not action:first("wield", weapon) then
    return
  end
  action.actor.foe = self
  local damage = roll_damage(action.actor, self)
  if damage <= 0 then
    action:report("[The actor] [misses|miss] [the self].")
  elseif self:apply{property = "stats/hp", dec = damage, min = 0} > 0 then
    action:report("[The actor] [hits|hit] [the self] for [damage].", {damage = damage})
  else
    handle_defeat(action)
  end
end

function on.turn(action)
  local target = action.actor
  if not target:is("player") or not target:is_within(self.room) then return end
  if target.foe ~= self then
    if self.fierce then
      target.foe = self
      action:report("{red}[The self] turns on [the actor]!{reset}")
    end
    return
  end
  local damage = roll_damage(self, target)
  if damage <= 0 then
    return action:report("[The self] [blow] [the actor], and does no harm.", {blow = self.blow})
  end
  local fields = {blow = self.blow, damage = damage, hp = math.max(target["stats/hp"] - damage, 0)}
  action:tell("[The self] [blow] you for {red}[damage]{reset}. You have [hp] hp left.", fields)
  action:tell_others("[The self] [blow] [the actor].", fields)
  target:call("wound", damage)
end

function on.depart(action)
  if action.actor.foe == self then action.actor.foe = nil end
end
