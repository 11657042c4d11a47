:- include('../../../programs/knights_tour.pl').
