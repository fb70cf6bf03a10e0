# N objects with a handler by handle, by tag and by path, each sent a message and deleted.
# N: 2000
lassign $argv count
for {set i 0} {$i < $count} {incr i} {
    lappend parts [CreateGroup -name turret -tag t$i -parent [CreateGroup -name tank$i]]
    foreach filter [list [lindex $parts end] @t$i tank$i/turret] { on message -object $filter -name hit { incr ::heard } }
}
foreach part $parts { Send $part hit; DeleteObject $part }
