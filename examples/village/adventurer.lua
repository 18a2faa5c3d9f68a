-- Methods that other scripts call on an adventurer, through `actor:call(...)`.

-- Adds `points` to the score, once per `achievement` for each adventurer.
function method.award(achievement, points)
  if self["deeds/" .. achievement] then return end
  self["deeds/" .. achievement] = true
  self.score = self.score + points
  self:tell("{green}Your score has gone up by [points].{reset}", {points = points})
end

-- Subtracts `damage`. At 0 hp the adventurer respawns in the chapel and keeps the inventory.
function method.wound(damage)
  if self:apply{property = "stats/hp", dec = damage, min = 0} > 0 then return end
  self:tell("{red}Everything goes black.{reset} Much later, you wake on a cold stone floor.")
  self:tell_around("[The self] falls, and is carried away.")
  self["stats/hp"] = 1
  self.foe = nil
  self:send(find("@chapel"))
end
