add_executable(fuzz_reader fuzz_reader.cpp)
target_link_libraries(fuzz_reader PRIVATE pliant_case pliant_io ZLIB::ZLIB)
if(PLIANT_FUZZ)
  target_link_options(fuzz_reader PRIVATE -fsanitize=fuzzer)
  # What the readers hardly call builds in half the time without coverage and optimization.
  foreach(folder geometry parallel)
    target_compile_options(pliant_${folder} PRIVATE -O0 -fno-sanitize=all)
  endforeach()
else()
  set_target_properties(fuzz_reader PROPERTIES EXCLUDE_FROM_ALL ON)  # it is only linted
endif()
