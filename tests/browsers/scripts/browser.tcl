# What tests/support/common.tcl needs in a page, where there is no other process.
source /tests/tcltest.tm

# These need a process: one runs `troupe check`, and the others read the pictures of a second run.
tcltest::configure -skip {checked at-low best}

proc exec {args} {
    switch -glob -- $args {
        {mktemp -d} { return /movie }
        {*/troupe help --markdown} { return [readFile /tests/help.md] }
        {timeout * */troupe run *} { return [lindex [runInPage {*}[lrange $args 3 end]] 1] }
        {*/support/pixels *} { return [comparePictures {*}[lrange $args 1 end]] }
    }
    error "a page cannot run: $args"
}

# `troupe run SCRIPT --headless`, or `troupe render SCRIPT -o PICTURE`, in a module of its own.
proc runInPage {command script args} {
    if {$command ni {run render}} { error "a page cannot run: troupe $command" }
    array set given [list --seed 0 --size 0x0 --frames [expr {$command eq "run" ? -1 : 0}] \
        --quality high -o {} {*}[lsearch -all -inline -not -exact $args --headless]]
    set flags [list [expr {$given(--quality) eq "low"}] [expr {$command eq "render"}]]
    writeFile /dev/troupe [join [list $script $given(--seed) {*}[split $given(--size) x] $given(--frames) {*}$flags] \n]
    if {$command eq "render"} { file rename -force /tmp/picture $given(-o) }
    lmap name {status stdout stderr} { string trimright [readFile /tmp/$name] }
}

# Of a picture that headless.c wrote.
proc decodePicture {path} {
    binary scan [readFile $path -translation binary] @16II@33I@41a* width height size rest
    set rows [zlib decompress [string range $rest 0 $size-1]]
    for {set at 1} {$at < [string length $rows]} {incr at [expr {3 * $width + 1}]} {
        append bytes [string range $rows $at [expr {$at + 3 * $width - 1}]]
    }
    list $width $height $bytes
}

# As tests/support/pixels.c does.
proc comparePictures {pathA pathB} {
    binary scan [lindex [decodePicture $pathA] 2] cu* a
    binary scan [lindex [decodePicture $pathB] 2] cu* b
    lassign {0 0} largest differing
    foreach {ra ga ba} $a {rb gb bb} $b {
        set here [expr {max(abs($ra - $rb), abs($ga - $gb), abs($ba - $bb))}]
        set largest [expr {max($largest, $here)}]
        incr differing [expr {$here > 8}]
    }
    format "%d %f" $largest [expr {3.0 * $differing / [llength $a]}]
}
