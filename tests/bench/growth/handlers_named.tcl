# N named message handlers, each sent its message.
# N: 4000
lassign $argv count
CreateGroup -name target
for {set i 0} {$i < $count} {incr i} { on message -name m$i { incr ::heard } }
for {set i 0} {$i < $count} {incr i} { Send target m$i }
