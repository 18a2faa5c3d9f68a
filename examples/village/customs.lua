-- The village's verbs. Most fail by default: the hooks of traders and monsters implement them.

local function make_failure_handler(message)
  return function(action) action:refuse(message) end
end

understand("attack", "k [thing:monster]")
understand("talk", "ask [thing:actor] for [text]")
understand("exits", "flee|escape")
understand("look", "where (am) (i)")

verb {
  name = "list",
  grammar = {"list|browse|prices (wares)"},
  help = "See what a shop sells.",
  perform = make_failure_handler("Nothing is for sale here."),
}

verb {
  name = "buy",
  grammar = {"buy|purchase|order [text]"},
  help = "Buy something in a shop.",
  perform = make_failure_handler("Nothing is for sale here."),
}

verb {
  name = "sell",
  grammar = {"sell [things:carried]", "sell [things:carried] to [thing:actor]"},
  help = "Sell something in a shop.",
  perform = make_failure_handler("Nobody here is buying."),
}

verb {
  name = "ring",
  grammar = {"ring|toll [thing:ringable]"},
  help = "Ring a bell.",
  perform = make_failure_handler("That gets no music out of [the noun]."),
}

-- Gold is a number on each actor. A command is one transaction, so a transfer is atomic.

verb {
  name = "pay",
  grammar = {"give|pay [number] gold|coin|coins to [thing:actor]",
             "give|pay [thing:actor] [number] gold|coin|coins", "pay [thing:actor] [number]"},
  help = "Give gold to another player.",
  perform = function(action)
    local payer, payee, amount = action.actor, action.noun, tonumber(action.text)
    local balance = payer.gold or 0
    if payee == payer or not payee.is_player then
      action:refuse("You can give gold only to another player.")
    elseif not amount or amount < 1 then
      action:refuse("Give at least 1 gold.")
    elseif amount > balance then
      action:refuse("You have only [balance] gold.", {balance = balance})
    elseif math.type(amount) ~= "integer" then
      action:refuse("Gold comes in whole coins.")
    else
      payer.gold = balance - amount
      payee.gold = (payee.gold or 0) + amount
      action:report("[The actor] [gives|give] [amount] gold to [the noun].", {amount = amount})
    end
  end,
}

local function report_gold(action)
  action:tell("You have [balance] gold.", {balance = action.actor.gold or 0})
end

verb {
  name = "gold",
  grammar = {"gold|money|purse", "count (my) gold|money|coins"},
  help = "Count your gold.",
  out_of_world = true,
  perform = report_gold,
}

after.inventory = report_gold
