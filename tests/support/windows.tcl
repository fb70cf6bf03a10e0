# Windows on a display of our own, worked as a person would. The screen is read from the file that Xvfb keeps it in.
source [file join [file dirname [info script]] hosting.tcl]
source $root/tests/support/xvfb.tcl
startXvfb -fbdir $scratch
# Closing the display unloads Mesa, whose own allocations then look like leaks from nowhere.
set env(LSAN_OPTIONS) detect_leaks=0
set env(XMODIFIERS) @im=none

proc xdo {args} { exec timeout 30 xdotool {*}$args }

proc windowIds {} { expr {[catch {xdo search --onlyvisible --name .} ids] ? {} : $ids} }

# Starts troupe, and gives a dict of its `pipe`, its window's `id`, and that window's `left` edge.
proc showWindow {left args} {
    set before [windowIds]
    set pipe [launch $::scratch/windows.err $::build/troupe {*}$args]
    waitFor {[llength [windowIds]] > [llength $before]}
    foreach id [windowIds] { if {$id ni $before} break }
    # It takes no input until it has its own title.
    waitFor {[xdo getwindowname $id] ne "troupe"}
    xdo windowmove $id $left 0
    set window [dict create pipe $pipe id $id left $left]
    turnTo $window
    return $window
}

proc turnTo {window} {
    set ::current $window
    xdo windowfocus --sync [dict get $window id]
}

proc pointAt {x y args} { xdo mousemove [expr {[dict get $::current left] + $x}] $y {*}$args }

# The current window finds all of the script's input waiting for it, as it would after a slow frame.
proc inOneFrame {script} { uplevel 1 [list whileStopped [pid [dict get $::current pipe]] $script] }

proc copyText {text {selection clipboard}} {
    writeFile $::scratch/copied $text
    launch $::scratch/xclip.err xclip -quiet -selection $selection $::scratch/copied
    waitFor {![catch {exec timeout 5 xclip -o -selection $selection > $::scratch/pasted}] &&
             [readFile $::scratch/pasted] eq $text}
}

# The middle of those pixels in a rectangle of the current window that meet a condition on r, g and b; or nothing.
# Only every other row and column is looked at.
proc spot {condition {area {0 0 480 300}}} {
    lassign $area left top right bottom
    set dump [readFile $::scratch/Xvfb_screen0 -translation binary]
    binary scan $dump {I @48 I @76 I} header stride colors
    set start [expr {$header + 12 * $colors + 4 * ([dict get $::current left] + $left)}]
    set sums {0 0 0}
    for {set y $top} {$y < $bottom} {incr y 2} {
        binary scan $dump @[expr {$start + $y * $stride}]cu[expr {4 * ($right - $left)}] bytes
        set sums [apply [list {bytes x y sums} [string map [list CONDITION $condition] {
            lassign $sums xs ys count
            foreach {b g r - - - - -} $bytes {
                if {CONDITION} { incr xs $x; incr ys $y; incr count }
                incr x 2
            }
            list $xs $ys $count
        }]] $bytes $left $y $sums]
    }
    lassign $sums xs ys count
    expr {$count ? [list [expr {$xs / $count}] [expr {$ys / $count}]] : {}}
}

proc exactly {r g b} { return "\$r == $r && \$g == $g && \$b == $b" }

# Waits until it is on the screen and has stopped moving.
proc find {args} {
    waitFor {[set first [spot {*}$args]] ne "" && [after 100; spot {*}$args] eq $first}
    return $first
}
