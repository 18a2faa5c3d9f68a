-- A shop. `wares` lists pairs of a prototype and a price. The trader buys any item with a `worth`.

local function get_ware_name(ware)
  return (ware[1]:gsub("%-", " "))
end

-- Returns the ware whose name matches the most words of `text`, or nil.
local function find_ware(text)
  local best_ware, max_match_count = nil, 0
  for _, ware in ipairs(self.wares) do
    local name, match_count = " " .. get_ware_name(ware) .. " ", 0
    for word in text:lower():gmatch("%a+") do
      if word ~= "of" and name:find(" " .. word .. " ", 1, true) then
        match_count = match_count + 1
      end
    end
    if match_count > max_match_count then best_ware, max_match_count = ware, match_count end
  end
  return best_ware
end

function instead.seeing.list(action)
  action:tell("[The self] has for sale:")
  for _, ware in ipairs(self.wares) do
    action:tell(("  %-18s {yellow}%2d gold{reset}"):format(get_ware_name(ware), ware[2]))
  end
  action:tell("You have [balance] gold.", {balance = action.actor.gold or 0})
end

function instead.seeing.buy(action)
  local ware = find_ware(action.text)
  if not ware then return action:refuse('[The self] has none of that. Try "list".') end
  local price, balance = ware[2], action.actor.gold or 0
  if balance < price then
    return action:refuse("That costs [price] gold, and you have [balance].",
                         {price = price, balance = balance})
  end
  action.actor.gold = balance - price
  action:report("[The actor] [buys|buy] [a item] for [price] gold.",
                {item = action.actor:spawn(ware[1]), price = price})
end

function instead.seeing.sell(action)
  local item = action.noun
  if item.parent ~= action.actor then return action:refuse("You can sell only what you carry.") end
  if not item.worth then return action:refuse("[The self] makes no offer for [the noun].") end
  action.actor.gold = (action.actor.gold or 0) + item.worth
  action:report("[The actor] [sells|sell] [the noun] for [worth] gold.", {worth = item.worth})
  item:destroy()
end
