# What tests/support/common.tcl needs in a page, where there is no other process.
source /tests/tcltest.tm

# These need the desktop's program or a real file system.
tcltest::configure -skip {fit-contain checked}

proc exec {args} {
    switch -glob -- $args {
        {mktemp -d} { return /movie }
        {*/troupe help --markdown} { return [readFile /tests/help.md] }
        {*/support/pixels *} { return [comparePictures {*}[lrange $args 1 end]] }
    }
    error "a page cannot run: $args"
}

# `troupe run SCRIPT --headless ?--seed N?`, in a module of its own.
proc runInPage {args} {
    if {![regexp {^run (\S+) --headless(?: --seed (\d+))?$} $args -> script seed]} { error "a page cannot run: troupe $args" }
    writeFile /dev/troupe $script\n$seed
    lmap name {status stdout stderr} { string trimright [readFile /tmp/$name] }
}

proc loadPpm {path} {
    set channel [open $path rb]
    lassign [list [gets $channel] [gets $channel] [gets $channel]] - size
    try { list {*}$size [read $channel] } finally { close $channel }
}

# As tests/support/pixels.c does.
proc comparePictures {pathA pathB} {
    binary scan [lindex [loadPpm $pathA] 2] cu* a
    binary scan [lindex [loadPpm $pathB] 2] cu* b
    lassign {0 0} largest differing
    foreach {ra ga ba} $a {rb gb bb} $b {
        set here [expr {max(abs($ra - $rb), abs($ga - $gb), abs($ba - $bb))}]
        set largest [expr {max($largest, $here)}]
        incr differing [expr {$here > 8}]
    }
    format "%d %f" $largest [expr {3.0 * $differing / [llength $a]}]
}
