-- The Redis frontier's atomic steps. docs/cluster.md lists the keys.
-- ARGV: the step, the job's prefix, the run, the worker, its lease in ms, then the step's own.

local step, job, run_id, me, lease_ms = ARGV[1], ARGV[2], ARGV[3], ARGV[4], tonumber(ARGV[5])
local GROUP, SUSPECT_STRIKES = 'workers', 2
local KEEP_SECONDS = 7 * 86400
local ARRIVAL_MS = math.min(lease_ms, 15000)  -- how long the last run's workers are waited for
local STEAL_MS = 500  -- how long a task waits for the worker that is only near it
local REFILL = 1000

local call = redis.call
local time = call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function key(name) return job .. 'run:' .. run_id .. ':' .. name end
local function is_in_run(worker) return worker and call('ZSCORE', key('workers'), worker) end
local function streams_of(worker) return {'held:' .. worker, 'near:' .. worker} end

local function all_streams_of(worker)
  return {'queue', 'suspects', unpack(streams_of(worker))}
end

-- Queues ------------------------------------------------------------------------------------------

local function open_stream(stream)
  if call('SADD', key('streams'), stream) == 1 then
    call('XGROUP', 'CREATE', key(stream), GROUP, 0, 'MKSTREAM')
  end
end

local function stream_for(task)
  if tonumber(task.strikes) >= SUSPECT_STRIKES then return 'suspects' end
  local holder = call('HGET', job .. 'holders', task.name)
  if is_in_run(holder) then return 'held:' .. holder end
  local neighbour = task.near ~= '' and call('HGET', job .. 'holders', task.near)
  return is_in_run(neighbour) and 'near:' .. neighbour or 'queue'
end

local function add(task, stream)
  call('XADD', key(stream or stream_for(task)), '*',
    'name', task.name, 'payload', task.payload, 'near', task.near, 'strikes', task.strikes)
end

local function add_plan(stage)
  add({name = 'plan:' .. stage, payload = '{}', near = '', strikes = 0}, 'queue')
  call('HSET', key('state'), 'left', 1)
end

-- A stage enters the streams bit by bit: a million tasks at once would stop Redis for a minute.
local function refill()
  if call('XLEN', key('queue')) >= call('HLEN', key('loads')) * REFILL then return end
  for _, planned in ipairs(call('LPOP', key('backlog'), REFILL) or {}) do
    local name, payload, near = unpack(cjson.decode(planned))
    add({name = name, payload = payload, near = near, strikes = 0})
  end
end

local function task_in(entry)
  local fields = entry[2]
  return {name = fields[2], payload = fields[4], near = fields[6], strikes = fields[8]}
end

local function remove(stream, id)
  call('XDEL', key(stream), id)
  return call('XACK', key(stream), GROUP, id)
end

local function read(stream, count)
  local found = count > 0
    and call('XREADGROUP', 'GROUP', GROUP, me, 'COUNT', count, 'STREAMS', key(stream), '>')
  return found and found[1][2] or {}
end

-- Hands a worker's leases on, bar those that it is `holding`.
local function release(worker, holding, strikes)
  local kept = 0
  for _, stream in ipairs(all_streams_of(worker)) do
    for _, lease in ipairs(call('XPENDING', key(stream), GROUP, '-', '+', 1000000, worker)) do
      if holding[lease[1] .. ' ' .. stream] then
        kept = kept + 1
      else
        local task = task_in(call('XRANGE', key(stream), lease[1], lease[1])[1])
        task.strikes = task.strikes + strikes
        remove(stream, lease[1])
        add(task)
      end
    end
  end
  call('HSET', key('loads'), worker, kept)
end

-- Workers -----------------------------------------------------------------------------------------

local function admit(worker, deadline)
  for _, stream in ipairs(all_streams_of(worker)) do open_stream(stream) end
  call('ZADD', key('workers'), deadline, worker)
end

local function dismiss(worker, strikes)
  if call('ZREM', key('workers'), worker) == 0 then return end
  release(worker, {}, strikes)
  call('HDEL', key('loads'), worker)
  for _, stream in ipairs(streams_of(worker)) do
    for _, entry in ipairs(call('XRANGE', key(stream), '-', '+')) do add(task_in(entry)) end
    call('XTRIM', key(stream), 'MAXLEN', 0)
  end
end

local function beat()
  -- Where nobody at all was heard, it was Redis that was away: that time counts against no one.
  local silence = now - (call('HGET', key('state'), 'beat') or now)
  if silence > lease_ms / 2 then
    for _, worker in ipairs(call('ZRANGE', key('workers'), 0, -1)) do
      call('ZINCRBY', key('workers'), silence, worker)
    end
  end
  call('HSET', key('state'), 'beat', now)
  admit(me, now + lease_ms)
  for _, worker in ipairs(call('ZRANGEBYSCORE', key('workers'), '-inf', now)) do
    dismiss(worker, 1)
  end
end

-- Runs --------------------------------------------------------------------------------------------

local function is_open() return call('HGET', key('state'), 'open') == '1' end

local function close_run()
  call('HSET', key('state'), 'open', 0, 'ended', now)
  local names = call('SMEMBERS', key('streams'))
  for _, kind in ipairs(call('SMEMBERS', key('kinds'))) do
    table.insert(names, 'results:' .. kind)
  end
  for name in ('state backlog streams kinds workers loads reports sessions claims'):gmatch('%S+') do
    table.insert(names, name)
  end
  for _, name in ipairs(names) do call('EXPIRE', key(name), KEEP_SECONDS) end
end

local function start_run(id, arguments)
  local expected = call('HKEYS', key('reports'))
  run_id = id
  call('HSET', job .. 'job', 'run', id, 'arguments', arguments)
  call('HSET', key('state'), 'open', 1, 'arguments', arguments, 'started', now,
    'stage', 0, 'phase', 'starting', 'done', 0)
  open_stream('queue')
  for _, worker in ipairs(expected) do admit(worker, now + ARRIVAL_MS) end
  add_plan(0)
end

local function enter(session, first_seed)
  if is_open() then
    for index = first_seed, #ARGV do call('SADD', job .. 'seeds', ARGV[index]) end
    call('HSET', key('sessions'), me, session)
    beat()
    release(me, {}, 1)  -- what it holds, it held when it died
  end
  return {run_id, call('HGET', key('state'), 'arguments')}
end

local steps = {}

-- Replies with the run and its arguments, or with a word that says why not. Without a `fresh_id`
-- it starts none. After its own arguments come the seeds.
function steps.join(fresh_id, own_last_run, session, arguments, start_urls)
  local wanted, first_seed = run_id, 11
  if wanted ~= '' and call('EXISTS', key('state')) == 1 then return enter(session, first_seed) end
  if call('SISMEMBER', job .. 'finished', wanted) == 1 then return 'expired' end
  run_id = call('HGET', job .. 'job', 'run') or ''
  local owes_output = run_id == own_last_run and call('EXISTS', key('state')) == 1
  if wanted == '' and (is_open() or owes_output) then return enter(session, first_seed) end
  if fresh_id == '' then return 'seedless' end
  if is_open() then
    call('ZREM', key('workers'), me)
    if call('ZCOUNT', key('workers'), now, '+inf') > 0 then return 'busy' end
    close_run()
  end
  if #ARGV >= first_seed then
    call('DEL', job .. 'seeds')
  elseif call('EXISTS', job .. 'seeds', start_urls) == 0 then
    return 'seedless'
  elseif arguments == '' then
    arguments = call('HGET', job .. 'job', 'arguments')
  end
  start_run(wanted ~= '' and wanted or fresh_id, arguments or '')
  return enter(session, first_seed)
end

function steps.leave()
  if is_open() then dismiss(me, 0) end
end

function steps.renew(session, report, receipts)
  if is_open() then
    if (call('HGET', key('sessions'), me) or session) ~= session then return 0 end
    beat()
    release(me, cjson.decode(receipts), 0)
  elseif call('HEXISTS', key('reports'), me) == 0 then
    return 1  -- it came late and took no part
  end
  call('HSET', key('reports'), me, report)
  return 1
end

local function steal(count)
  for _, worker in ipairs(call('ZRANGE', key('workers'), 0, -1)) do
    local stream = 'near:' .. worker
    for _, entry in ipairs(call('XREVRANGE', key(stream), now - STEAL_MS, '-', 'COUNT', count)) do
      if #call('XPENDING', key(stream), GROUP, entry[1], entry[1], 1) == 0 then
        remove(stream, entry[1])
        add(task_in(entry), 'near:' .. me)
        count = count - 1
      end
    end
    if count == 0 then return end
  end
end

function steps.lease(wanted, suspect)
  local leased, count = {}, tonumber(wanted)
  if not (is_open() and is_in_run(me)) then return leased end
  local function take(stream, most)
    for _, entry in ipairs(read(stream, math.min(most, count - #leased))) do
      local task = task_in(entry)
      local proper = stream_for(task)
      if proper ~= stream and proper:sub(1, 5) == 'held:' then  -- its holder has arrived since
        remove(stream, entry[1])
        add(task, proper)
      else
        table.insert(leased, {task.name, task.payload, task.strikes, entry[1] .. ' ' .. stream})
      end
    end
  end
  refill()
  take('suspects', tonumber(suspect))
  take('held:' .. me, count)
  -- Of the rest a worker takes only its share, so that the first to ask does not get it all.
  local load = call('HINCRBY', key('loads'), me, 0)
  local share = math.ceil(call('HGET', key('state'), 'left') / call('HLEN', key('loads')))
  local function room() return math.min(count, share - load) - #leased end
  take('near:' .. me, room())
  take('queue', room())
  if room() > 0 then
    steal(room())
    take('near:' .. me, room())
  end
  call('HINCRBY', key('loads'), me, #leased)
  return leased
end

-- A plan's `count` tasks lie in a list named by its receipt, which becomes the backlog.
function steps.finish(receipt, kind, task_key, result, count)
  local id, stream = receipt:match('(%S+) (.+)')
  if not is_open() or #call('XPENDING', key(stream), GROUP, id, id, 1, me) == 0 then return 0 end
  local planned = key('planned:' .. receipt)
  if call('LLEN', planned) ~= tonumber(count) then return 0 end
  remove(stream, id)
  call('HINCRBY', key('loads'), me, -1)
  call('SADD', key('kinds'), kind)
  call('HSET', key('results:' .. kind), task_key, result)
  if kind ~= 'plan' then
    call('HSET', job .. 'holders', kind .. ':' .. task_key, me)
    call('HINCRBY', key('state'), 'done', 1)
    if call('HINCRBY', key('state'), 'left', -1) == 0 then
      add_plan(call('HGET', key('state'), 'stage'))
    end
    return 1
  end
  call('HINCRBY', key('state'), 'stage', 1)
  call('HSET', key('state'), 'phase', cjson.decode(result).phase, 'done', 0, 'left', count)
  if count == '0' then
    call('SADD', job .. 'finished', run_id)
    close_run()
  else
    call('RENAME', planned, key('backlog'))
    call('PERSIST', key('backlog'))
    refill()
  end
  return 1
end

-- After the site come the ids of its posts. Replies with 1 for each that is the site's.
function steps.claim(site)
  local mine, open = {}, is_open()
  for index = 7, #ARGV do
    if open then call('HSETNX', key('claims'), ARGV[index], site) end
    mine[index - 6] = call('HGET', key('claims'), ARGV[index]) == site and 1 or 0
  end
  return mine
end

-- scrapy-redis lets the start URLs be a list, a set or a sorted set.
function steps.take_pushed(start_urls)
  local kind = call('TYPE', start_urls).ok
  local pushed = kind == 'set' and call('SMEMBERS', start_urls)
    or call(kind == 'zset' and 'ZRANGE' or 'LRANGE', start_urls, 0, -1)
  for _, seed in ipairs(pushed) do call('SADD', job .. 'seeds', seed) end
  call('DEL', start_urls)
end

return steps[step](unpack(ARGV, 6, math.min(#ARGV, 10)))
