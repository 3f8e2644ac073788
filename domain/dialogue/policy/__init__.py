"""The one policy behind the three agents: from an understanding to action codes and a reply."""
