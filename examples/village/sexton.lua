-- The quest. Each adventurer's `quest` goes from nil to "asked" to "done".

local reward = 40

function instead.talk(action)
  local quest = action.actor.quest
  if quest == "done" then
    action:tell('"He will have it back by morning, he always does. So go up and ring while you can."')
  elseif quest == "asked" then
    action:tell('"East over the bridge, then south to the moor gate. Search my desk for the key. ' ..
                'And take silver: there was a sickle, until the spider in the cave got it."')
  else
    action.actor.quest = "asked"
    action:tell('"It is the clapper," says the sexton. "The wight in the barrow took it, because ' ..
                'the bell kept him awake. Bring it back and there is [reward] gold for you. You ' ..
                'will want a light, a silver blade and the key of the moor gate. I put the key in ' ..
                'the vestry, somewhere so safe that I have not seen it since."', {reward = reward})
  end
end

function instead.give(action)
  local adventurer = action.actor
  if not action.noun:is("clapper") or not adventurer:is("player") then return false end
  if adventurer.quest == "done" then
    return action:refuse('"You have had your reward. Let somebody else have a turn."')
  end
  action:report("[The actor] [hands|hand] [the noun] to the sexton, who runs up the ladder with it.")
  action:tell('He comes down beaming, and counts out {yellow}[reward] gold{reset}. "The first ' ..
              'pull is yours. Up you go!"', {reward = reward})
  adventurer.quest = "done"
  adventurer.gold = adventurer.gold + reward
  adventurer:call("award", "clapper", 10)
  action.noun:destroy()
end
