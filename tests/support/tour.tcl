# Gives each example in the file `examples`, a dict by command, a turn of four frames on a fresh cast. One that takes
# longer goes on beside the next. It prints `ok` or the error for each, and starts when someone is there to see it.
source cast.tcl

set channel [open examples]
set examples [read $channel]
close $channel
set unfinished [dict size $examples]

proc give {name example} {
    Spawn {
        puts "$name: [expr {[catch $example message] ? $message : "ok"}]"
        incr unfinished -1
    }
}

while {![llength [GetUsers]]} { Wait 0.05 }
dict for {name example} $examples {
    if {$name eq "StopMovie"} continue
    cast
    SetTempo 60
    FrameObjects tank
    give $name $example
    Wait [expr {4 / 60.0}]
}
while {$unfinished > 1} { Wait 0.05 }
on stopmovie { puts "StopMovie: ok" }
eval [dict get $examples StopMovie]
