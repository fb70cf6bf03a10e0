# Small writers of PNG and glTF, for the gallery's assets and for the tests.

# `pixels` is a flat list of r g b a, row by row from the top.
proc png {width height pixels} {
    set rows ""
    for {set y 0} {$y < $height} {incr y} {
        append rows \0 [binary format c* [lrange $pixels [expr {$y * $width * 4}] [expr {($y + 1) * $width * 4 - 1}]]]
    }
    set file "\x89PNG\r\n\x1a\n"
    foreach {type data} [list IHDR [binary format IIc5 $width $height {8 6 0 0 0}] IDAT [zlib compress $rows 9] IEND ""] {
        append file [binary format I [string length $data]] $type$data [binary format I [zlib crc32 $type$data]]
    }
    return $file
}

proc jsonArray {items} { return "\[[join $items ,]\]" }

# Builds a glTF with one embedded buffer. Its parts are given as JSON text.
oo::class create Gltf {
    variable buffer sections

    constructor {} { lassign {} buffer sections }

    # Returns the new item's index.
    method add {section json} {
        dict lappend sections $section $json
        expr {[llength [dict get $sections $section]] - 1}
    }

    # `component` is float or short. Returns the accessor's index.
    method numbers {type values {component float}} {
        set width [dict get {SCALAR 1 VEC2 2 VEC3 3 VEC4 4 MAT4 16} $type]
        set bytes [binary format [dict get {float r* short s*} $component] $values]
        set view [my add bufferViews [format {{"buffer":0,"byteOffset":%d,"byteLength":%d}} \
            [string length $buffer] [string length $bytes]]]
        append buffer $bytes [string repeat \0 [expr {-[string length $bytes] % 4}]]
        set low [set high [lrange $values 0 $width-1]]
        for {set i 0} {$i < [llength $values]} {incr i} {
            set k [expr {$i % $width}]
            lset low $k [expr {min([lindex $low $k], [lindex $values $i])}]
            lset high $k [expr {max([lindex $high $k], [lindex $values $i])}]
        }
        my add accessors [format {{"bufferView":%d,"componentType":%d,"type":"%s","count":%d,"min":%s,"max":%s}} $view \
            [dict get {float 5126 short 5123} $component] $type [expr {[llength $values] / $width}] \
            [jsonArray $low] [jsonArray $high]]
    }

    # Returns the texture's index.
    method texture {pngBytes} {
        my add textures [format {{"source":%d}} \
            [my add images [format {{"uri":"data:image/png;base64,%s"}} [binary encode base64 $pngBytes]]]]
    }

    # Each track is a node, a path, times and values.
    method clip {name tracks} {
        lassign {} samplers channels
        foreach {node path times values} $tracks {
            lappend channels [format {{"sampler":%d,"target":{"node":%d,"path":"%s"}}} [llength $samplers] $node $path]
            lappend samplers [format {{"input":%d,"output":%d}} [my numbers SCALAR $times] \
                [my numbers [dict get {translation VEC3 rotation VEC4 scale VEC3 weights SCALAR} $path] $values]]
        }
        my add animations [format {{"name":"%s","samplers":%s,"channels":%s}} $name [jsonArray $samplers] \
            [jsonArray $channels]]
    }

    method text {topNodes} {
        set fields [list {"asset":{"version":"2.0"},"scene":0} [format {"scenes":[{"nodes":%s}]} [jsonArray $topNodes]]]
        dict for {section items} $sections { lappend fields "\"$section\":[jsonArray $items]" }
        lappend fields [format {"buffers":[{"byteLength":%d,"uri":"data:application/octet-stream;base64,%s"}]} \
            [string length $buffer] [binary encode base64 $buffer]]
        return "{[join $fields ,\n]}\n"
    }
}
