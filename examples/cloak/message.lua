-- Reading the message ends the game.

local function read_message(action)
  if self.room.disturbance < 2 then
    action.actor.score = (action.actor.score or 0) + 1
    action:tell("The letters are as crisp as when they were drawn. They say:")
    game.finish("You have won")
  else
    action:tell("Clumsy feet have been all over it. You can just make out:")
    game.finish("You have lost")
  end
end

instead.read = read_message
instead.examine = read_message
