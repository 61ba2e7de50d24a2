"""Measures flat maps, atlases and sphere maps, beside libigl and xatlas."""
