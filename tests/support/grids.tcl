# Writers of elevation files, for tests and benchmarks.

proc writeBytes {path bytes} {
    set channel [open $path wb]
    puts -nonewline $channel $bytes
    close $channel
    return $path
}

proc asciiGrid {rows {header "xllcorner 0\nyllcorner 0\ncellsize 10"}} {
    return "ncols [llength [lindex $rows 0]]\nnrows [llength $rows]\n$header\n[join [lmap row $rows {join $row}] \n]\n"
}

proc greyPng {rows {depth 16}} {
    set file "\x89PNG\r\n\x1a\n"
    set header [binary format IIc5 [llength [lindex $rows 0]] [llength $rows] [list $depth 0 0 0 0]]
    set pixels [join [lmap row $rows {binary format xB* [format [string repeat %0${depth}b [llength $row]] {*}$row]}] ""]
    foreach {type data} [list IHDR $header IDAT [zlib compress $pixels] IEND ""] {
        append file [binary format I [string length $data]] $type$data [binary format I [zlib crc32 $type$data]]
    }
    return $file
}

# Floats in one strip. `more` has a type and values for each further tag: s for shorts, i longs, q doubles, a text.
proc tiff {rows {more {}}} {
    set body [binary format r* [concat {*}$rows]]
    set tags [dict merge [list 256 [list i [llength [lindex $rows 0]]] 257 [list i [llength $rows]] 258 {s 32} 259 {s 1} \
        262 {s 1} 273 {i 8} 277 {s 1} 279 [list i [string length $body]] 339 {s 3}] $more]
    foreach {tag field} [lsort -integer -stride 2 $tags] {
        lassign $field type values
        lassign [dict get {a {2 1} s {3 2} i {4 4} q {12 8}} $type] code size
        set bytes [expr {$type eq "a" ? "$values\0" : [binary format $type* $values]}]
        append entries [binary format ssi $tag $code [expr {[string length $bytes] / $size}]]
        if {[string length $bytes] <= 4} {
            append entries [binary format a4 $bytes]
        } else {
            append entries [binary format i [expr {8 + [string length $body]}]]
            append body $bytes [string repeat \0 [expr {[string length $bytes] % 2}]]
        }
    }
    binary format a4ia*sa*i II*\0 [expr {8 + [string length $body]}] $body [dict size $tags] $entries 0
}

# The tags that put a TIFF's corner at x y, with GeoTIFF's keys and their values.
proc geoTags {x y cell keys} {
    set directory [list 1 1 0 [dict size $keys]]
    dict for {key value} $keys { lappend directory $key 0 1 $value }
    list 33550 [list q [list $cell $cell 0]] 33922 [list q [list 0 0 0 $x $y 0]] 34735 [list s $directory]
}

# A USGS DEM in UTM, 30 units between samples. Its units are 1 for feet and 2 for metres.
proc dem {rows {groundUnit 2} {heightUnit 2}} {
    lassign [list 600000 5100000 [llength [lindex $rows 0]] [llength $rows]] west south columns count
    lassign [list [expr {$west + 30 * ($columns - 1)}] [expr {$south + 30 * ($count - 1)}]] east north
    set reals {numbers { string map {E D} [format [string repeat %24.15E [llength $numbers]] {*}$numbers] }}
    set file [format %-1024s [format %-144s%6d%6d%6d%6d%s%6d%6d%6d%s%6d%12.6E%12.6E%12.6E%6d%6d "A TEST" 1 1 1 10 \
        [apply $reals [lrepeat 15 0]] $groundUnit $heightUnit 4 \
        [apply $reals [list $west $south $west $north $east $north $east $south 0 1000 0]] 0 30 30 1 1 $columns]]
    for {set column 0} {$column < $columns} {incr column} {
        append file [format %-1024s [format %6d%6d%6d%6d%s[string repeat %6d $count] 1 [expr {$column + 1}] $count 1 \
            [apply $reals [list [expr {$west + 30 * $column}] $south 0 0 1000]] \
            {*}[lreverse [lmap row $rows {lindex $row $column}]]]]
    }
    return $file
}

# Stored, with names and contents in turn.
proc zip {args} {
    lassign {} file directory
    foreach {name bytes} $args {
        set size [string length $bytes]
        set fields [binary format sssssiiiss 10 0 0 0 33 [zlib crc32 $bytes] $size $size [string length $name] 0]
        append directory PK\1\2 [binary format s 10] $fields [binary format sssii 0 0 0 0 [string length $file]] $name
        append file PK\3\4 $fields $name $bytes
    }
    set count [expr {[llength $args] / 2}]
    string cat $file $directory PK\5\6 [binary format ssssiis 0 0 $count $count [string length $directory] [string length $file] 0]
}
