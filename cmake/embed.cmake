# Lets a layer write `#include "NAME.inc"` where it needs the text of src/LAYER/NAME as a string literal.
function(banyan_embed_text layer name)
  set(source ${CMAKE_SOURCE_DIR}/src/${layer}/${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(READ ${source} text)
  file(CONFIGURE OUTPUT layers/${layer}/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
endfunction()
