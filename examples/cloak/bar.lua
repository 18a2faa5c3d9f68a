-- In the dark, every action except going north increases `disturbance`.

function before.any(action)
  if not self.dark then return end
  if action.verb ~= "go" then
    self.disturbance = self.disturbance + 1
    action:refuse("In this darkness? You might disturb something.")
  elseif action.text ~= "north" then
    self.disturbance = self.disturbance + 2
    action:refuse("You blunder about in the dark, and something scuffs under your feet.")
  end
end
