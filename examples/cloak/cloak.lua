-- The cloak can be dropped only in the cloakroom, and darkens the bar while the player carries it.

local function require_cloakroom(action)
  if self.room.label ~= "cloakroom" then
    action:refuse("This is no place to leave a good cloak lying about.")
  end
end

before.drop = require_cloakroom
before.put_on = require_cloakroom
before.put_in = require_cloakroom

function after.any(action)
  find("@bar").dark = self:is_within(action.actor)
end
