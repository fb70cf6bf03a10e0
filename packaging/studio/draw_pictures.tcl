# Draws the pictures by which the studio shows the examples and scenes. They are kept, since drawing them all is slow.
#   usage: tclsh8.6 packaging/studio/draw_pictures.tcl build/troupe examples/NAME.tcl...
set scripts [lassign $argv troupe]
set scratch [exec mktemp -d]
try {
    foreach script $scripts {
        set picture packaging/studio/pictures/[file rootname $script].jpg
        file mkdir [file dirname $picture]
        exec $troupe render $script -o $scratch/picture.png --size 640x360 --duration 2 --fps 1 2>@ stderr
        exec ffmpeg -loglevel error -y -i $scratch/picture.png -vf scale=288:162 -q:v 5 -bitexact $picture
    }
} finally {
    file delete -force $scratch
}
