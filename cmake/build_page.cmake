# A script: bundles the folder `web` into `bundle`, and writes `table`, a source file that includes those files' bytes.
set(installed ${web}/node_modules/.installed-lock.json)
execute_process(COMMAND ${CMAKE_COMMAND} -E compare_files ${web}/package-lock.json ${installed}
                RESULT_VARIABLE outdated ERROR_QUIET)
if(outdated)
  execute_process(COMMAND npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
                  WORKING_DIRECTORY ${web} COMMAND_ERROR_IS_FATAL ANY)
  file(COPY_FILE ${web}/package-lock.json ${installed})
endif()
execute_process(COMMAND node_modules/.bin/vite build --outDir ${bundle} --emptyOutDir --logLevel warn
                WORKING_DIRECTORY ${web} COMMAND_ERROR_IS_FATAL ANY)

file(GLOB_RECURSE files RELATIVE ${bundle} ${bundle}/*)
foreach(file IN LISTS files)
  string(MAKE_C_IDENTIFIER page_${file} symbol)
  file(SIZE ${bundle}/${file} size)
  string(APPEND contents "asm(R\"(.pushsection .rodata\n${symbol}: .incbin \"${bundle}/${file}\"\n.popsection)\");\n"
                         "extern \"C\" const char ${symbol}[];\n")
  string(APPEND rows "    {\"/${file}\", {${symbol}, ${size}}},\n")
endforeach()
file(WRITE ${table} "#include \"http/page_files.h\"\n\n${contents}\n"
  "std::span<const banyan::PageFile> banyan::page_files() {\n"
  "  static constexpr PageFile files[] = {\n${rows}  };\n  return files;\n}\n")
