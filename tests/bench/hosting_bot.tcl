# A full visitor in the hosting benchmark. From `begin` to `end` in the chat it looks round every second, and then prints
# how many avatars it saw on average, what share of those had moved on, and the greatest speed that any seemed to have.
set watching 0

proc places {} {
    set places {}
    foreach user [GetUsers] {
        if {[ObjectExists [UserAvatar $user]]} { dict set places $user [GetObjectPosition [UserAvatar $user]] }
    }
    return $places
}

proc speeds {before after seconds} {
    lmap {user place} $after {
        if {![dict exists $before $user]} continue
        lassign $place x - z
        lassign [dict get $before $user] oldX - oldZ
        expr {hypot($x - $oldX, $z - $oldZ) / $seconds}
    }
}

proc watch {} {
    set speeds {}
    for {set looks 0} {$::watching} {incr looks} {
        set before [places]
        set began [clock microseconds]
        Wait 1
        if {$::watching} { lappend speeds {*}[speeds $before [places] [expr {([clock microseconds] - $began) / 1e6}]] }
    }
    set count [expr {max([llength $speeds], 1)}]
    set moving [llength [lmap speed $speeds {if {$speed < 0.01} continue}]]
    puts [list seen [expr {[llength $speeds] / max($looks - 1, 1)}] moving [expr {100.0 * $moving / $count}] \
        fastest [tcl::mathfunc::max 0 {*}$speeds]]
    StopMovie
}

on chat {text} {
    if {$text eq "end"} { set watching 0 }
    if {$text eq "begin"} { set watching 1; watch }
}

puts ready
while 1 { catch {WalkTo [expr {(rand() - 0.5) * 280}] [expr {(rand() - 0.5) * 280}]}; Wait 0.1 }
